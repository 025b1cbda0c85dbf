"""Taking and keeping closer looks. They are made from thumbnails, so no photo is read again."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from photosorter.features.method import Floats, Vector
from photosorter.knowledge import Head, odds_in
from photosorter.library.analysis.analyser import Analyser
from photosorter.library.analysis.pictures import Pictures
from photosorter.library.analysis.stored_vectors import fetch
from photosorter.library.model.table import PhotoTable, Rows
from photosorter.library.runtime.pool import Pool
from photosorter.library.runtime.progress import Progress, Stage
from photosorter.photos.formats.jpeg import from_jpeg
from photosorter.photos.read import Unreadable
from photosorter.store.cache import Cache

# What is known of a row's look. One that could not be had is taken too, so as not to try again.
UNKNOWN, WANTED, TAKEN = range(3)


class CloserLooks:
    def __init__(
        self, table: PhotoTable, cache: Cache, analyser: Analyser, pictures: Pictures, pool: Pool
    ) -> None:
        self._table, self._cache, self._analyser = table, cache, analyser
        self._pictures, self._pool = pictures, pool
        self._lock = threading.Lock()
        self._odds = np.zeros((0, len(Head)), np.float32)
        self._state = np.zeros(0, np.int8)
        self.wholes: dict[int, Vector] = {}
        """The first part of the vector, for each row whose look was recalled or taken."""

    def recall(self, rows: Rows) -> tuple[Floats, Rows]:
        """The heads' log odds for the rows, NaN where there is no look; and the looks to take."""
        with self._lock:
            self._grow()
            unknown = rows[self._state[rows] == UNKNOWN]
            found = fetch(self._table, self._cache, self._analyser.closer_key, unknown.tolist())
            self._state[unknown] = WANTED
            for row, stored in found.items():
                self._note(row, self._analyser.unpack(stored))
            return self._odds[rows], rows[self._state[rows] == WANTED]

    def take(self, rows: Sequence[int], progress: Progress) -> None:
        if rows:
            self._analyser.encoder(progress)
        for done, _ in enumerate(self._pool.imap(self._take, rows), 1):
            progress(Stage.LOOKING_CLOSER, done, len(rows))

    def _take(self, row: int) -> None:
        vector, digest = None, self._table.digests[row]
        encode, jpeg = self._analyser.encoder().encode_closely, self._pictures.stored(row)
        if encode and digest and jpeg:
            with suppress(Unreadable):  # a damaged thumbnail: the first look stands
                vector = encode(from_jpeg(jpeg))
                self._cache.save_vector(self._analyser.closer_key, digest, vector.tobytes())
        with self._lock:
            self._grow()
            self._note(row, vector)

    def _note(self, row: int, vector: Vector | None) -> None:
        self._state[row] = TAKEN
        if vector is not None:
            self._odds[row] = odds_in(vector)
            self.wholes[row] = vector[0].copy()

    def _grow(self) -> None:
        if more := len(self._table.paths) - len(self._state):
            self._state = np.pad(self._state, (0, more), constant_values=UNKNOWN)
            self._odds = np.pad(self._odds, ((0, more), (0, 0)), constant_values=np.nan)


@dataclass(frozen=True)
class Looking:
    """The looks as the learner asks for them: by places among `rows`."""

    looks: CloserLooks
    rows: Rows
    wanted: list[int] = field(default_factory=list)
    """The rows that were asked for in vain, the most urgent first."""

    def odds(self, places: Rows) -> Floats:
        odds, missing = self.looks.recall(self.rows[places])
        self.wanted.extend(missing.tolist())
        return odds

    def wholes(self, places: Rows) -> dict[int, Vector]:
        # These are few, and the owner has just answered for their album.
        self.wanted[:0] = self.looks.recall(self.rows[places])[1].tolist()
        seen = map(self.looks.wholes.get, self.rows[places].tolist())
        return {place: v for place, v in zip(places.tolist(), seen, strict=True) if v is not None}
