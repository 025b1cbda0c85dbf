"""Some rows' vectors, read a slice at a time: whole, they would be hundreds of megabytes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.library.analysis.analyser import Analyser
from photosorter.library.model.table import PhotoTable, Rows
from photosorter.store.cache import BATCH, Cache


class Missing(Exception):
    """The cache has lost a vector since the scan."""


def fetch(table: PhotoTable, cache: Cache, key: str, rows: Sequence[int]) -> dict[int, bytes]:
    """Those of the rows' vectors that are stored under the key."""
    found: dict[int, bytes] = {}
    for start in range(0, len(rows), BATCH):
        row_of = {table.digests[row] or b"": row for row in rows[start : start + BATCH]}
        found |= {row_of[d]: vector for d, vector in cache.vectors(key, list(row_of)).items()}
    return found


class StoredVectors:
    """Slices are (rows, parts, width). The first part of all that was read is kept in `wholes`."""

    def __init__(self, table: PhotoTable, cache: Cache, analyser: Analyser, rows: Rows) -> None:
        self._table, self._cache, self._analyser, self.rows = table, cache, analyser, rows
        self.wholes: NDArray[Any] = np.zeros((0, 1), analyser.method.dtype)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, span: slice) -> NDArray[Any]:
        method, rows = self._analyser.method, self.rows[span].tolist()
        if not rows:
            return np.zeros((0, method.parts, 1), method.dtype)
        found = self._fetch(rows)
        if len(found) < len(rows):
            raise Missing
        vectors = np.frombuffer(b"".join(map(found.__getitem__, rows)), method.dtype)
        vectors = vectors.reshape(len(rows), method.parts, -1)
        if not len(self.wholes):
            self.wholes = np.zeros((len(self), vectors.shape[2]), method.dtype)
        self.wholes[span] = vectors[:, 0]
        return vectors

    def read_all(self) -> None:
        for start in range(0, len(self), BATCH):
            self[start : start + BATCH]

    def without_missing(self) -> "StoredVectors":
        parts = np.split(self.rows, range(BATCH, len(self), BATCH))
        kept = [part[np.isin(part, list(self._fetch(part.tolist())))] for part in parts]
        return StoredVectors(self._table, self._cache, self._analyser, np.concatenate(kept))

    def _fetch(self, rows: list[int]) -> dict[int, bytes]:
        found = fetch(self._table, self._cache, self._analyser.key, rows)
        away = [row for row in rows if row not in found]
        return found | fetch(self._table, self._cache, self._analyser.recalled_key, away)
