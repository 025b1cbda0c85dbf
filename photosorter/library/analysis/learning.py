"""Running the learner on the table: its vectors, its guesses and its questions."""

import threading
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.closer import Closer, Look
from photosorter.learn.albums.guess import guess
from photosorter.learn.albums.questions import questions
from photosorter.learn.albums.slips import slips
from photosorter.learn.albums.space import Space, prepare
from photosorter.library.analysis.analyser import Analyser
from photosorter.library.analysis.closer_looks import Looks
from photosorter.library.analysis.pictures import Pictures
from photosorter.library.analysis.stored_vectors import Missing, StoredVectors
from photosorter.library.model.sorting import Learned, Matrix, answers_of
from photosorter.library.model.table import PhotoTable, Rows
from photosorter.library.runtime.pool import Pool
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
        self.looks = Looks(table, cache, analyser, pictures, pool)
        self._lock = threading.RLock()
        self._loaded: Loaded | None = None
        self._space: Space | None = None
        self._fresh_until = 0.0
        self.learned: Learned | None = None
        self.wanted: list[Look] = []
        """Closer looks that the last guess would have liked."""

    def loaded(self, *, hurry: bool = False) -> Loaded:
        """In a `hurry`, photos analysed in the last moments may be missing."""
        with self._lock:
            return self._current(hurry) or self._load(StoredVectors.read_all)[0]

    def learn(self, albums: Sequence[Album], *, hurry: bool = False) -> Learned:
        """Guess again. The closer looks to take next are left in `wanted`."""
        with self._lock:
            return self._learn(albums, *self._prepared(hurry))

    def _learn(self, albums: Sequence[Album], loaded: Loaded, space: Space) -> Learned:
        missing: list[list[Look]] = []
        guesses = guess(
            space,
            self._answers(loaded, albums),
            np.array([album.particular for album in albums], bool),
            self._closer(loaded, missing.append),
        )
        # Which looks are asked for later depends on what the first missing ones would have shown.
        self.wanted = next(filter(None, missing), [])
        self.learned = Learned(loaded.rows, tuple(album.id for album in albums), guesses)
        return self.learned

    def questions(
        self, albums: Sequence[Album], count: int, passed_over: Collection[int] = ()
    ) -> list[int]:
        """The shown rows whose answers would teach most."""
        with self._lock:
            loaded, space = self._prepared(hurry=True)
            learned = self.learned
            ids = tuple(album.id for album in albums)
            if not (learned and learned.rows is loaded.rows and learned.albums == ids):
                learned = self._learn(albums, loaded, space)
        answers, settled, _ = answers_of(self._table, albums)
        shown_as = self._table.shown_as()[: len(settled)]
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
        pairs = slips(space, answers, self._closer(loaded, lambda missing: None))
        found = ((int(loaded.rows[i]), albums[column].id) for i, column in pairs)
        return {int(shown_as[row]) if shown_as[row] >= 0 else row: album for row, album in found}

    def _closer(self, loaded: Loaded, on_missing: Callable[[list[Look]], None]) -> Closer:
        def closer(looks: list[Look]) -> Mapping[Look, NDArray[Any]]:
            in_table = [Look(int(loaded.rows[index]), part) for index, part in looks]
            on_missing(self.looks.recall(in_table))
            seen = zip(looks, map(self.looks.seen, in_table), strict=True)
            return {look: vector for look, vector in seen if vector is not None}

        return closer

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
