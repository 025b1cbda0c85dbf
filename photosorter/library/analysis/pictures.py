"""Pictures of a row's photo, small and large, from wherever they can be had."""

from contextlib import suppress

from photosorter.library.analysis.footage import Footage
from photosorter.library.analysis.reading import SMALL, ReadPhoto
from photosorter.library.model.table import PhotoTable
from photosorter.library.runtime.crash_guard import Guard
from photosorter.photos.formats.jpeg import from_jpeg
from photosorter.photos.pixels import Pixels, Wanted, upright
from photosorter.photos.read import Unreadable
from photosorter.photos.video import picture_at
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue

TURNS = (1, 6, 3, 8)
"""The EXIF orientation of each number of clockwise quarter turns."""


class Pictures:
    """Both `small` and `large` raise `Unreadable` when they have to read a file and cannot."""

    def __init__(self, table: PhotoTable, catalogue: Catalogue, cache: Cache, guard: Guard) -> None:
        self._table, self._catalogue, self._cache, self._guard = table, catalogue, cache, guard

    def stored(self, row: int) -> bytes | None:
        """The thumbnail as a JPEG, if the photo was ever analysed. It is not turned."""
        digest = self._table.digests[row]
        return (
            (self._cache.thumbnail(digest) or self._catalogue.picture(digest)) if digest else None
        )

    def small(self, row: int, *, turned: bool = True) -> Pixels:
        """As the owner `turned` it, or else as its file is."""
        pixels = self._small(row)
        return self._turn(row, pixels) if turned else pixels

    def large(self, row: int, side: int, moment: float | None = None) -> Pixels:
        """As the owner turned it. Of a video, the frame that stands for it, or that at `moment`."""
        if self._table.durations([row])[0]:
            moment = float(self._table.moments([row])[0]) if moment is None else moment
            return self._turn(row, picture_at(self._table.paths[row], moment, side))
        size = Wanted(side * 3 // 4, side)
        photo = ReadPhoto(self._table.paths[row], framings=self._table.framings(row))
        return self._turn(row, photo.picture(size).pixels)

    def strip(self, row: int) -> list[tuple[float, Pixels]]:
        """Small frames from all through a video, as the owner turned it, each with its moment."""
        stills = Footage(self._table.paths[row], SMALL.most).survey.stills
        return [(moment, self._turn(row, pixels)) for moment, pixels in stills]

    def _small(self, row: int) -> Pixels:
        if jpeg := self.stored(row):
            with suppress(Unreadable):
                return from_jpeg(jpeg)
        path, framings = self._table.paths[row], self._table.framings(row)
        return ReadPhoto(path, self._guard.watching, framings).picture().pixels

    def _turn(self, row: int, pixels: Pixels) -> Pixels:
        return upright(pixels, TURNS[self._table.marks(row).turn])
