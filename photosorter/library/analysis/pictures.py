"""Pictures of a row's photo, small and large, from wherever they can be had."""

from contextlib import suppress

from photosorter.library.model.table import PhotoTable
from photosorter.library.runtime.crash_guard import Guard
from photosorter.photos.decode import Picture, decode
from photosorter.photos.formats.jpeg import from_jpeg
from photosorter.photos.pixels import Pixels
from photosorter.photos.read import Unreadable, read
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue

# Thumbnails are most of the cache: these keep a photo under 25 kB there. The lower side lets
# an iPhone's own preview serve.
THUMBNAIL_SIDE, THUMBNAIL_AT_LEAST, THUMBNAIL_QUALITY = 384, 320, 75


def small_picture(data: bytes) -> Picture:
    """What a scan sees of a file."""
    return decode(data, THUMBNAIL_SIDE, THUMBNAIL_AT_LEAST)


class Pictures:
    """Both `small` and `large` raise `Unreadable` when they have to read a file and cannot."""

    def __init__(self, table: PhotoTable, catalogue: Catalogue, cache: Cache, guard: Guard) -> None:
        self._table, self._catalogue, self._cache, self._guard = table, catalogue, cache, guard

    def stored(self, row: int) -> bytes | None:
        """The thumbnail as a JPEG, if the photo was ever analysed."""
        digest = self._table.digests[row]
        return (
            (self._cache.thumbnail(digest) or self._catalogue.picture(digest)) if digest else None
        )

    def small(self, row: int) -> Pixels:
        if jpeg := self.stored(row):
            with suppress(Unreadable):
                return from_jpeg(jpeg)
        with self._guard.watching(path := self._table.paths[row]):
            return small_picture(read(path)).pixels

    def large(self, row: int, side: int) -> Pixels:
        return decode(read(self._table.paths[row]), side, side * 3 // 4).pixels
