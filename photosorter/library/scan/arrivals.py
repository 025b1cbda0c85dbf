"""Which photos have come since their folders were last looked at."""

import hashlib
import os
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from photosorter.library.model.table import PhotoTable, Rows
from photosorter.store.cache import Cache

Ranks = NDArray[np.uint64]


class Arrivals:
    """Photos go by their contents, so one that was only moved or renamed is not new."""

    def __init__(self, table: PhotoTable, cache: Cache) -> None:
        self._table, self._cache = table, cache
        self._before: dict[str, Ranks] = {}

    def look(self, roots: Sequence[str]) -> Rows:
        """After a scan. They stay new for this object's life. A first look finds nothing new."""
        table, shown_as = self._table, self._table.shown_as()
        here = [np.zeros(0, np.intp)]
        for root in roots:
            rows = np.flatnonzero(table.under(root)[: len(shown_as)] & (shown_as >= 0))
            if len(rows):
                self._before.setdefault(root, self._remember(root, table.ranks(rows)))
                here.append(rows)
        rows = np.concatenate(here)
        known = np.concatenate([np.zeros(0, np.uint64), *self._before.values()])
        return np.unique(shown_as[rows[~np.isin(table.ranks(rows), known)]])

    def _remember(self, root: str, ranks: Ranks) -> Ranks:
        """Returns what was remembered of the folder until now, or else these."""
        name = f"seen-{hashlib.sha256(os.fsencode(root)).hexdigest()}"
        stored = self._cache.state(name)
        before = np.frombuffer(stored[0] if stored else b"", np.uint64)
        if len(every := np.union1d(before, ranks)) > len(before):
            self._cache.save_state(name, every.tobytes(), len(every))
        return before if stored else ranks
