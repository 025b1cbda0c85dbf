"""Running the learner on the table: its vectors, its closer looks and its questions."""

import threading
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.answers import Answer
from photosorter.learn.guess import guess
from photosorter.learn.questions import questions
from photosorter.learn.slips import slips
from photosorter.learn.space import Space, prepare
from photosorter.library.analyser import Analyser
from photosorter.library.pictures import Pictures
from photosorter.library.pool import Pool
from photosorter.library.progress import Progress, Stage
from photosorter.library.sorting import Learned, Matrix, answers_of
from photosorter.library.stored import Missing, StoredVectors, fetch
from photosorter.library.table import PhotoTable, Rows
from photosorter.photos.jpeg import from_jpeg
from photosorter.photos.read import Unreadable
from photosorter.store.cache import Cache
from photosorter.store.records import Album

T = TypeVar("T")

# While a scan keeps adding photos, taking them in may use one part in this many of a core.
PATIENCE = 10


@dataclass(frozen=True)
class Loaded:
    """The photos that can be learned from."""

    key: str
    rows: Rows
    """First rows of the table, in digest order."""
    wholes: NDArray[Any]
    """(rows, width): the first part of each vector. The rest is large, and needed only once."""


class Learner:
    def __init__(
        self, table: PhotoTable, cache: Cache, analyser: Analyser, pictures: Pictures, pool: Pool
    ) -> None:
        self._table, self._cache, self._analyser = table, cache, analyser
        self._pictures, self._pool = pictures, pool
        self._lock = threading.RLock()
        self._loaded: Loaded | None = None
        self._space: Space | None = None
        self._fresh_until = 0.0
        self._closer: dict[int, NDArray[Any] | None] = {}
        self.learned: Learned | None = None
        self.wanted: list[int] = []
        """Rows that the last guess would have liked a closer look at."""

    def loaded(self, *, hurry: bool = False) -> Loaded:
        """In a `hurry`, photos analysed in the last moments may be missing."""
        with self._lock:
            return self._current(hurry) or self._load(StoredVectors.read_all)[0]

    def learn(
        self, albums: Sequence[Album], progress: Progress | None, *, hurry: bool = False
    ) -> Learned:
        """Guess again. Without `progress`, closer looks not yet taken are left in `wanted`."""
        with self._lock:
            loaded, space = self._prepared(hurry)
            self.wanted = []

            def closer(indices: Rows) -> Mapping[int, NDArray[Any]]:
                rows = loaded.rows[indices].tolist()
                self.wanted = self._recall_closer(rows)
                if progress:
                    self.look_closer(self.wanted, progress)
                    self.wanted = []
                seen = zip(indices.tolist(), map(self._closer.get, rows), strict=True)
                return {index: vector for index, vector in seen if vector is not None}

            guesses = guess(
                space,
                self._answers(loaded, albums),
                np.array([album.particular for album in albums], bool),
                closer,
            )
            self.learned = Learned(loaded.rows, tuple(album.id for album in albums), guesses)
            return self.learned

    def look_closer(self, rows: Sequence[int], progress: Progress) -> None:
        def look(row: int) -> None:
            jpeg, digest = self._pictures.stored(row), self._table.digests[row]
            encode = self._analyser.encoder().encode_closely
            try:
                vector = encode(from_jpeg(jpeg)) if jpeg and encode else None
            except Unreadable:  # a damaged thumbnail: the first look stands
                vector = None
            if digest and vector is not None:
                self._cache.save_vector(self._analyser.closer_key, digest, vector.tobytes())
            self._closer[row] = vector

        if rows:
            self._analyser.encoder(progress)
        for done, _ in enumerate(self._pool.imap(look, rows), 1):
            progress(Stage.LOOKING_CLOSER, done, len(rows))

    def questions(
        self, albums: Sequence[Album], count: int, passed_over: Collection[int] = ()
    ) -> list[int]:
        """The shown rows whose answers would teach most."""
        with self._lock:
            loaded, space = self._prepared(hurry=True)
            learned = self.learned
            ids = tuple(album.id for album in albums)
            if not (learned and learned.rows is loaded.rows and learned.albums == ids):
                learned = self.learn(albums, None, hurry=True)
                loaded, space = self._prepared(hurry=True)
        table = self._table
        with table.lock:
            answers, settled, _ = answers_of(table, albums)
            shown_as = table.shown_as()
        open_ = (shown_as >= 0) & ~settled.all(axis=1)
        # A photo that has some answer is asked about only for an album that may want it.
        hopeful = learned.guesses.verdicts() >= 0
        allowed = open_[loaded.rows] & (
            ~settled[loaded.rows].any(axis=1) | (hopeful & ~settled[loaded.rows]).any(axis=1)
        )
        allowed &= ~np.isin(shown_as[loaded.rows], list(passed_over))
        asked = questions(space, answers[loaded.rows], learned.guesses, count, allowed)
        return [int(shown_as[loaded.rows[index]]) for index in asked]

    def slips(self, albums: Sequence[Album]) -> dict[int, int]:
        """Answers that look like mistakes, as a row and an album id."""
        loaded, space = self._prepared(hurry=True)
        answers, shown_as = self._answers(loaded, albums), self._table.shown_as()
        if not (answers == Answer.YES).any():
            return {}
        found = ((int(loaded.rows[i]), albums[column].id) for i, column in slips(space, answers))
        return {int(shown_as[row]) if shown_as[row] >= 0 else row: album for row, album in found}

    def _answers(self, loaded: Loaded, albums: Sequence[Album]) -> Matrix:
        return answers_of(self._table, albums)[0][loaded.rows]

    def _current(self, hurry: bool) -> Loaded | None:
        old = self._loaded
        if old is None or old.key != self._analyser.key:
            return None
        recent = hurry and time.monotonic() < self._fresh_until
        return old if recent or np.array_equal(old.rows, self._table.to_learn_from()) else None

    def _prepared(self, hurry: bool) -> tuple[Loaded, Space]:
        with self._lock:
            loaded = self._current(hurry)
            if loaded is None or self._space is None:
                started = time.monotonic()
                loaded, self._space = self._load(prepare)
                self._fresh_until = started + PATIENCE * (time.monotonic() - started)
            return loaded, self._space

    def _load(self, read: Callable[[StoredVectors], T]) -> tuple[Loaded, T]:
        self._loaded = self._space = None  # or a large library would be held twice
        key, rows = self._analyser.key, self._table.to_learn_from()
        stored = StoredVectors(self._table, self._cache, self._analyser, rows)
        while True:
            try:
                result = read(stored)
            except Missing:
                stored = stored.without_missing()
            else:
                self._loaded = Loaded(key, stored.rows, stored.wholes)
                return self._loaded, result

    def _recall_closer(self, rows: list[int]) -> list[int]:
        """Fetch the closer looks that the cache has, and return the rows that have none."""
        unknown = [row for row in rows if row not in self._closer]
        found = fetch(self._table, self._cache, self._analyser.closer_key, unknown)
        self._closer.update((row, self._analyser.unpack(each)) for row, each in found.items())
        return [row for row in unknown if row not in found]
