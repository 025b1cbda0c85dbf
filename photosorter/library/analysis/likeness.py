"""Photos that look alike: more like this, groups, bursts, and the examples behind a guess."""

import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.errors import PhotoSorterError
from photosorter.learn.likeness import bursts, groups, reduce, similar
from photosorter.learn.vectors import Floats, unit
from photosorter.library.analysis.analyser import OUTGROWN, Analyser
from photosorter.library.analysis.learning import Learner, Loaded
from photosorter.library.model.table import Mask, PhotoTable, Rows
from photosorter.photos.read import Unreadable, failure
from photosorter.store.cache import Cache


class Likeness:
    """Takes and gives rows of the table. Photos that are not yet analysed are like nothing."""

    def __init__(self, table: PhotoTable, cache: Cache, analyser: Analyser, learner: Learner):
        self._table, self._cache, self._analyser, self._learner = table, cache, analyser, learner
        self._lock = threading.Lock()
        self._index: tuple[Rows, str, reduce.Code, Floats] | None = None
        self._bursts: tuple[Rows, Rows] = np.zeros(0, np.intp), np.zeros(0, np.intp)

    def similar(
        self,
        photo: int | str,
        count: int,
        within: float | None = None,
        reducer: str = reduce.DEFAULT,
    ) -> tuple[Rows, Floats]:
        """The shown photos nearest to a row or to any file, and their distances."""
        if reducer not in reduce.REDUCERS:
            raise PhotoSorterError(f"There is no “{reducer}”: choose {', '.join(reduce.REDUCERS)}.")
        loaded = self._learner.loaded(hurry=True)
        if not len(loaded.rows):
            return loaded.rows, np.zeros(0, np.float32)
        code, codes = self._codes(loaded, reducer)
        shown_as = self._table.shown_as()[loaded.rows]
        here = slice(None) if (shown_as >= 0).all() else shown_as >= 0  # a slice copies nothing
        vector = self._vector(loaded, photo)
        query, originals = code.apply(vector[None]), (loaded.wholes[here], vector)
        found, distances = similar.nearest(codes[here], query, count, within, originals)
        return shown_as[here][found], distances

    def nearest_examples(self, row: int, answered: Mask, count: int) -> list[int]:
        loaded = self._learner.loaded(hurry=True)
        own = self._places(loaded.rows, np.array([row]))[0]
        if own < 0:
            return []
        among = np.flatnonzero(np.isin(loaded.rows, np.flatnonzero(answered)))
        among = among[among != own]
        alike = unit(loaded.wholes[among]) @ unit(loaded.wholes[own])
        rows = loaded.rows[among[np.argsort(-alike)[:count]]]
        shown_as = self._table.shown_as()[rows]
        return [int(each) for each in np.where(shown_as >= 0, shown_as, rows)]

    def groups(self, at_least: int = 2) -> list[Rows]:
        """The kinds of photo that are shown, each with its most typical first."""
        loaded = self._learner.loaded(hurry=True)
        shown_as = self._table.shown_as()[loaded.rows]
        here = shown_as >= 0
        return [shown_as[here][group] for group in groups.groups(loaded.wholes[here], at_least)]

    def find_bursts(self) -> bool:
        """Takes seconds in a large library. Returns whether there is news of any burst."""
        loaded = self._learner.loaded(hurry=True)
        if self._bursts[0] is loaded.rows or not len(loaded.rows):
            return False
        found = self._learner.shots(loaded)
        self._bursts = loaded.rows, found
        return bool((found != np.arange(len(found))).any())

    def stack_tops(self, rows: Rows) -> Rows:
        """For each of the rows, the sharpest of them in its burst, as `find_bursts` last saw it."""
        known, found = self._bursts
        labels = np.append(found, -1)[self._places(known, rows)]
        labels = np.where(labels >= 0, labels, -1 - np.arange(len(rows)))
        order = np.argsort(-self._table.sharpness(rows), kind="stable")
        _, first, stack = np.unique(labels[order], return_index=True, return_inverse=True)
        tops = np.empty_like(rows)
        tops[order] = rows[order[first]][stack]
        return tops

    def near_copies(self, rows: Rows) -> list[int]:
        """Other shown photos of the same moments."""
        loaded = self._learner.loaded(hurry=True)
        sketches, shown_as = self._learner.sketches(loaded), self._table.shown_as()[loaded.rows]
        places = self._places(loaded.rows, rows)
        if not (places >= 0).any():
            return []
        found = bursts.near_copies(loaded.wholes, sketches, places[places >= 0])
        return sorted(set(shown_as[found].tolist()) - {-1, *rows.tolist()})

    def best(self, rows: Rows, count: int) -> Rows:
        """Up to `count` of the rows that are sharp and unlike each other."""
        loaded = self._learner.loaded(hurry=True)
        places = self._places(loaded.rows, rows)
        seen = rows[places >= 0]
        sharpness = self._table.sharpness(seen)
        chosen = bursts.best(loaded.wholes[places[places >= 0]], sharpness, count)
        return np.concatenate([seen[chosen], rows[places < 0]])[:count]

    def _places(self, loaded: Rows, rows: Rows) -> Rows:
        """Where each row's vector is; -1 if it has none."""
        same = self._table.same(rows)
        places = np.full(len(self._table.paths), -1)
        places[loaded] = np.arange(len(loaded))
        return np.asarray(places[same], np.intp)

    def _vector(self, loaded: Loaded, photo: int | str) -> NDArray[Any]:
        if isinstance(photo, str) and (row := self._table.row_at(photo)) is not None:
            photo = row
        if isinstance(photo, int):
            if (place := self._places(loaded.rows, np.array([photo]))[0]) >= 0:
                return np.asarray(loaded.wholes[place])
            photo = self._table.paths[photo]
        try:
            return np.asarray(self._analyser.vector_of(photo)[0])
        except Unreadable as error:
            raise failure(photo, error.reason) from error

    def _codes(self, loaded: Loaded, reducer: str) -> tuple[reduce.Code, Floats]:
        with self._lock:
            if not (self._index and self._index[0] is loaded.rows and self._index[1] == reducer):
                code = self._code(loaded, reducer)
                self._index = loaded.rows, reducer, code, code.apply(loaded.wholes)
            return self._index[2:]

    def _code(self, loaded: Loaded, reducer: str) -> reduce.Code:
        """Kept in the cache for as long as the photos are much the same."""
        ranks = self._table.ranks(loaded.rows)
        name = f"{loaded.key}-{reducer}-{ranks[0]:x}"  # the first photo stands for the library
        stored = self._cache.state(name)
        if stored and stored[1] / OUTGROWN < len(ranks) < stored[1] * OUTGROWN:
            return reduce.Code.from_bytes(stored[0])
        code = reduce.learn_code(loaded.wholes, reducer)
        self._cache.save_state(name, code.to_bytes(), len(ranks))
        return code
