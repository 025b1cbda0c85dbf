"""Running the learner on the table: its vectors, its guesses and its questions."""

import threading
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from photosorter.knowledge import Head
from photosorter.learn.albums.guess import guess
from photosorter.learn.albums.natures import Nature, Wish, natures_of, placed
from photosorter.learn.albums.questions import questions
from photosorter.learn.albums.reference import shipped_reference
from photosorter.learn.albums.slips import slips
from photosorter.learn.albums.space import Space, prepare
from photosorter.learn.likeness import bursts
from photosorter.learn.vectors import Floats
from photosorter.learn.words.matches import means_anyone
from photosorter.library.analysis.analyser import Analyser
from photosorter.library.analysis.closer_looks import CloserLooks, Looking
from photosorter.library.analysis.pictures import Pictures
from photosorter.library.analysis.stored_vectors import Missing, StoredVectors
from photosorter.library.model.nesting import nested
from photosorter.library.model.sorting import Learned, answers_of
from photosorter.library.model.table import PhotoTable, Rows
from photosorter.library.runtime.pool import Pool
from photosorter.photos.traits import SKETCH_SIDE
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


Described = Callable[[str, Loaded], Floats]
"""The odds that each loaded photo fits a description; NaN where that is not known."""


def wish_of(album: Album, loaded: Loaded, described: Described) -> Wish:
    if means_anyone(album.description):
        return Wish(Head.PEOPLE, album.particular)
    if album.description:
        return Wish(particular=album.particular, described=described(album.description, loaded))
    kind = album.kind or album.kind_by_name
    return Wish(Head.__members__.get(kind.upper()), album.particular, kind == "none")


class Learner:
    def __init__(
        self,
        table: PhotoTable,
        cache: Cache,
        analyser: Analyser,
        pictures: Pictures,
        pool: Pool,
        described: Described,
    ) -> None:
        self._table, self._cache, self._analyser = table, cache, analyser
        self._described = described
        self.looks = CloserLooks(table, cache, analyser, pictures, pool)
        self._lock = threading.RLock()
        self._loaded: Loaded | None = None
        self._space: Space | None = None
        self._shots: tuple[Rows, Rows] | None = None
        self._last: tuple[Loaded, Space, Learned] | None = None
        self._fresh_until = 0.0
        self.learned: Learned | None = None
        self.wanted: list[int] = []
        """Rows that the last guess would have liked a closer look at."""

    def loaded(self, *, hurry: bool = False) -> Loaded:
        """In a `hurry`, photos analysed in the last moments may be missing."""
        with self._lock:
            return self._current(hurry) or self._load(StoredVectors.read_all)[0]

    def learn(self, albums: Sequence[Album], *, hurry: bool = False) -> Learned:
        """Guess again. The closer looks to take next are left in `wanted`."""
        with self._lock:
            return self._learn(albums, *self._prepared(hurry))

    def _learn(self, albums: Sequence[Album], loaded: Loaded, space: Space) -> Learned:
        natures, inside = self._natures(albums, loaded, space)
        answers = answers_of(self._table, albums, nested(albums, inside))[0][loaded.rows]
        looking = Looking(self.looks, loaded.rows)
        guesses = guess(space, answers, natures, looking)
        ids, self.wanted = tuple(album.id for album in albums), list(dict.fromkeys(looking.wanted))
        self.learned = Learned(loaded.rows, ids, guesses, tuple(natures), inside, space.known)
        self._last = loaded, space, self.learned
        return self.learned

    def _last_word(self, albums: Sequence[Album]) -> tuple[Loaded, Space, Learned]:
        """The last guesses about these albums and photos. It waits for none that are being made."""
        last, ids = self._last, tuple(album.id for album in albums)
        if last and last[2].albums == ids and last[0] is self._current(hurry=True):
            return last
        with self._lock:
            loaded, space = self._prepared(hurry=True)
            last = self._last
            if last and last[2].albums == ids and last[0] is loaded:
                return last
            return loaded, space, self._learn(albums, loaded, space)

    def questions(
        self, albums: Sequence[Album], count: int, passed_over: Collection[int] = ()
    ) -> list[int]:
        """The shown rows whose answers would teach most."""
        loaded, space, learned = self._last_word(albums)
        answers, settled = answers_of(self._table, albums, nested(albums, learned.inside))
        shown_as = self._table.shown_as()[: len(settled)]
        open_ = (shown_as >= 0) & ~settled.all(axis=1)
        # A photo that has some answer is asked about only for an album that may want it.
        hopeful = learned.guesses.verdicts() >= 0
        allowed = open_[loaded.rows] & (
            ~settled[loaded.rows].any(axis=1) | (hopeful & ~settled[loaded.rows]).any(axis=1)
        )
        allowed &= ~np.isin(shown_as[loaded.rows], list(passed_over))
        asked = questions(
            space, answers[loaded.rows], learned.natures, learned.guesses, count, allowed
        )
        return [int(shown_as[loaded.rows[index]]) for index in asked]

    def slips(self, albums: Sequence[Album]) -> dict[int, int]:
        """Answers that look like mistakes, as a row and an album id."""
        loaded, _, learned = self._last_word(albums)
        answers = answers_of(self._table, albums, nested(albums, learned.inside))[0][loaded.rows]
        pairs, shown_as = slips(learned.guesses, answers), self._table.shown_as()
        found = ((int(loaded.rows[i]), albums[column].id) for i, column in pairs)
        return {int(shown_as[row]) if shown_as[row] >= 0 else row: album for row, album in found}

    def shots(self, loaded: Loaded) -> Rows:
        """For each loaded photo, the place among them of its burst's first shot."""
        known = self._shots
        if known is None or known[0] is not loaded.rows:
            taken = self._table.camera_times(loaded.rows)
            found = bursts.stacks(loaded.wholes, self.sketches(loaded), taken)
            known = self._shots = loaded.rows, found
        return known[1]

    def sketches(self, loaded: Loaded) -> NDArray[np.uint8]:
        stored = self._cache.sketches()
        blank = bytes(3 * SKETCH_SIDE**2)  # where the cache was cleared; it is like nothing
        digests = self._table.digests
        joined = b"".join(stored.get(digests[row] or b"", blank) for row in loaded.rows.tolist())
        return np.frombuffer(joined, np.uint8).reshape(len(loaded.rows), len(blank))

    def _natures(
        self, albums: Sequence[Album], loaded: Loaded, space: Space
    ) -> tuple[list[Nature], dict[int, int]]:
        """From each album's own answers, and where that puts the albums, by their ids."""
        wishes = [wish_of(album, loaded, self._described) for album in albums]
        natures = natures_of(space, answers_of(self._table, albums, {})[0][loaded.rows], wishes)
        return natures, {albums[a].id: albums[b].id for a, b in placed(natures, wishes).items()}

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
                reference = shipped_reference() if self._analyser.method.knows else None
                loaded, self._space = self._load(partial(prepare, reference=reference))
                self._space = replace(self._space, shots=self.shots(loaded))
                self._fresh_until = started + PATIENCE * (time.monotonic() - started)
            return loaded, self._space

    def _load(self, read: Callable[[StoredVectors], T]) -> tuple[Loaded, T]:
        self._loaded = self._space = self._last = None  # or a large library would be held twice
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
