"""Taking and keeping closer looks. They are made from thumbnails, so no photo is read again."""

from collections.abc import Sequence
from contextlib import suppress

from photosorter.features.method import Vector
from photosorter.learn.albums.closer import Look
from photosorter.library.analysis.analyser import Analyser
from photosorter.library.analysis.pictures import Pictures
from photosorter.library.analysis.stored_vectors import fetch
from photosorter.library.model.table import PhotoTable
from photosorter.library.runtime.pool import Pool
from photosorter.library.runtime.progress import Progress, Stage
from photosorter.photos.formats.jpeg import from_jpeg
from photosorter.photos.read import Unreadable
from photosorter.store.cache import Cache


class Looks:
    """Here a look's row is a row of the table."""

    def __init__(
        self, table: PhotoTable, cache: Cache, analyser: Analyser, pictures: Pictures, pool: Pool
    ) -> None:
        self._table, self._cache, self._analyser = table, cache, analyser
        self._pictures, self._pool = pictures, pool
        # None where a look could not be had, so that it is not asked for again.
        self._seen: dict[tuple[bytes | None, int], Vector | None] = {}

    def seen(self, look: Look) -> Vector | None:
        return self._seen.get(self._name(look))

    def recall(self, looks: Sequence[Look]) -> list[Look]:
        """Fetch those that the cache has, and return the others."""
        unknown = [look for look in looks if self._name(look) not in self._seen]
        for part in {look.part for look in unknown}:
            rows = [look.row for look in unknown if look.part == part]
            found = fetch(self._table, self._cache, self._analyser.closer_key(part), rows)
            for row, stored in found.items():
                self._seen[self._name(Look(row, part))] = self._analyser.unpack(stored)
        return [look for look in unknown if self._name(look) not in self._seen]

    def take(self, looks: Sequence[Look], progress: Progress) -> None:
        if looks:
            self._analyser.encoder(progress)
        for done, _ in enumerate(self._pool.imap(self._take, looks), 1):
            progress(Stage.LOOKING_CLOSER, done, len(looks))

    def _take(self, look: Look) -> None:
        vector, digest = None, self._table.digests[look.row]
        with suppress(Unreadable):  # a damaged thumbnail: the first look stands
            vector = self._encode(look)
        if digest and vector is not None:
            self._cache.save_vector(self._analyser.closer_key(look.part), digest, vector.tobytes())
        self._seen[self._name(look)] = vector

    def _name(self, look: Look) -> tuple[bytes | None, int]:
        return self._table.digests[look.row], look.part

    def _encode(self, look: Look) -> Vector | None:
        analyser, jpeg = self._analyser, self._pictures.stored(look.row)
        encoder = analyser.encoder()
        if jpeg and look.part == 0 and encoder.encode_closely:
            return encoder.encode_closely(from_jpeg(jpeg))
        first = fetch(self._table, self._cache, analyser.key, [look.row]).get(look.row)
        if jpeg and first and encoder.encode_region:
            return encoder.encode_region(from_jpeg(jpeg), analyser.unpack(first)[look.part])
        return None
