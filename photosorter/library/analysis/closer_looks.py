"""Taking and keeping closer looks. They are made from thumbnails, so no photo is read again."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.features.method import Vector
from photosorter.knowledge import Head
from photosorter.learn.albums.reference import shipped_reference
from photosorter.learn.albums.space import REGION_WIDTH, STEPS, WIDTH, Space, prepare
from photosorter.library.analysis.analyser import Analyser
from photosorter.library.analysis.pictures import Pictures
from photosorter.library.analysis.stored_vectors import fetch
from photosorter.library.model.table import PhotoTable, Rows
from photosorter.library.runtime.pool import Pool
from photosorter.library.runtime.progress import Phase, Progress
from photosorter.photos.formats.jpeg import from_jpeg
from photosorter.photos.read import Unreadable
from photosorter.store.cache import BATCH, Cache

# In place of a slot: the cache has not been asked, it has no look, or no look could be had.
UNKNOWN, WANTED, FAILED = -1, -2, -3


class CloserLooks:
    def __init__(
        self, table: PhotoTable, cache: Cache, analyser: Analyser, pictures: Pictures, pool: Pool
    ) -> None:
        self._table, self._cache, self._analyser = table, cache, analyser
        self._pictures, self._pool = pictures, pool
        self._lock = threading.Lock()
        self._slots = np.zeros(0, np.intp)
        parts = max(analyser.method.parts - 2, 0)
        self._points = np.zeros((0, WIDTH), np.int8)
        self._regions = np.zeros((0, parts, REGION_WIDTH), np.int8)
        self._known = np.zeros((0, len(Head)), np.float32)
        self._used = 0

    def recall(self, rows: Rows) -> tuple[Rows, Space, Rows]:
        """Which of the rows have a look, what it showed, and the rows that are still to take."""
        with self._lock:
            self._grow()
            unknown = rows[self._slots[rows] == UNKNOWN].tolist()
            self._slots[unknown] = WANTED
            for start in range(0, len(unknown), BATCH):
                some = unknown[start : start + BATCH]
                found = fetch(self._table, self._cache, self._analyser.closer_key, some)
                self._note({row: self._analyser.unpack(stored) for row, stored in found.items()})
            slots = self._slots[rows]
            points, regions, known = (each.take(slots[slots >= 0], 0) for each in self._arrays)
        points = np.multiply(points, 1 / STEPS, dtype=np.float32)
        seen = Space(points, regions, known, np.arange(len(known)), shipped_reference())
        return np.flatnonzero(slots >= 0), seen, rows[slots == WANTED]

    def take(self, rows: Sequence[int], progress: Progress) -> None:
        if rows:
            self._analyser.encoder(progress)
        for done, _ in enumerate(self._pool.imap(self._take, rows), 1):
            progress(Phase.LOOKING_CLOSER, done, len(rows))

    def _take(self, row: int) -> None:
        taken, digest = {}, self._table.digests[row]
        encode, jpeg = self._analyser.encoder().encode_closely, self._pictures.stored(row)
        if encode and digest and jpeg:
            with suppress(Unreadable):  # a damaged thumbnail: the first look stands
                taken[row] = vector = encode(from_jpeg(jpeg))
                self._cache.save_vector(self._analyser.closer_key, digest, vector.tobytes())
        with self._lock:
            self._grow()
            self._slots[row] = FAILED
            self._note(taken)

    def _note(self, vectors: Mapping[int, Vector]) -> None:
        if not vectors:
            return
        seen = prepare(np.stack([*vectors.values()]), shipped_reference())
        slots = self._used + np.arange(len(vectors))
        self._slots[[*vectors]], self._used = slots, self._used + len(vectors)
        if self._used > len(self._known):
            self._points, self._regions, self._known = map(self._with_room, self._arrays)
        self._points[slots] = np.rint(seen.points * STEPS)
        self._regions[slots], self._known[slots] = seen.region_steps, seen.known

    @property
    def _arrays(self) -> tuple[NDArray[Any], ...]:
        return self._points, self._regions, self._known

    def _with_room(self, array: NDArray[Any]) -> NDArray[Any]:
        """Room that is never written to takes no memory."""
        larger = np.zeros((2 * max(self._used, len(self._slots)), *array.shape[1:]), array.dtype)
        larger[: len(array)] = array
        return larger

    def _grow(self) -> None:
        if more := len(self._table.paths) - len(self._slots):
            self._slots = np.pad(self._slots, (0, more), constant_values=UNKNOWN)


@dataclass(frozen=True)
class Looking:
    """The looks as the learner asks for them: by places among `rows`."""

    looks: CloserLooks
    rows: Rows
    wanted: list[int] = field(default_factory=list)
    """The rows that were asked for in vain. Cats and Dogs ask first, and can wait longest."""

    def __call__(self, places: Rows) -> tuple[Rows, Space]:
        found, seen, missing = self.looks.recall(self.rows[places])
        self.wanted[:0] = missing.tolist()
        return places[found], seen
