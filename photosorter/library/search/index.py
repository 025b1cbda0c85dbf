"""What each photo shows, as the search model sees it: made from thumbnails, kept in the cache."""

import threading
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from photosorter.features.networks.siglip import BIAS, SCALE, VERSION, WIDTH
from photosorter.learn.vectors import Floats
from photosorter.library.analysis.pictures import Pictures
from photosorter.library.analysis.stored_vectors import fetch
from photosorter.library.model.table import PhotoTable, Rows
from photosorter.library.runtime.pool import Pool
from photosorter.library.runtime.progress import Phase, Progress
from photosorter.library.search.model import OnDemand, picture_tower
from photosorter.photos.read import Unreadable
from photosorter.store.cache import BATCH, Cache

# With a name of five letters, five vectors fill a page of the cache. With six, only four fit.
KEY = f"sig-{VERSION}"
# Rows turned to floats at once: few enough to stay in the processor's cache.
AT_ONCE = 256


def packed(vector: Floats) -> bytes:
    """Its direction, in a byte for each number."""
    return bytes(np.round(vector * (127 / np.abs(vector).max())).astype(np.int8).tobytes())


class WordIndex:
    """Rows are first rows of the table. Any thread may use it."""

    def __init__(self, table: PhotoTable, cache: Cache, pictures: Pictures, pool: Pool) -> None:
        self._table, self._cache, self._pictures, self._pool = table, cache, pictures, pool
        self.tower = OnDemand(picture_tower)
        self._lock = threading.Lock()
        self._vectors: NDArray[np.int8] = np.zeros((0, WIDTH), np.int8)
        self._scales: Floats = np.zeros(0, np.float32)
        """One over each vector's length: NaN until it is seen, and 0 if it cannot be."""
        self._read_for: object = None
        self.revision = 0
        """Goes up whenever it gains or loses a photo."""

    def photos(self) -> Rows:
        """All that are to be searched, in digest order. The cache's vectors of them are read."""
        rows = self._table.to_learn_from()
        rows = rows[self._table.shown_as()[rows] >= 0]
        with self._lock:
            # A photo that is cropped anew loses its vectors, and the table gains a row.
            state = len(self._table.paths), self._cache.generation, hash(rows.tobytes())
            if state != self._read_for:
                self._read(rows)
                self._read_for = state
        return rows

    def unseen(self, rows: Rows) -> Rows:
        return rows[np.isnan(self._scales[rows])]

    def log_odds(self, texts: Floats, rows: Rows) -> Floats:
        """(rows, texts), for some of `photos` and (texts, 768). NaN for those that are unseen."""
        with self._lock:
            vectors, scales = self._vectors, self._scales[rows]
        seen, cosines = np.flatnonzero(scales > 0), np.zeros((len(rows), len(texts)), np.float32)
        for start in range(0, len(seen), AT_ONCE):
            some = seen[start : start + AT_ONCE]
            cosines[some] = vectors[rows[some]].astype(np.float32) @ texts.T
        return np.asarray(SCALE * cosines * scales[:, None] + BIAS, np.float32)

    def look(self, rows: Rows, progress: Progress) -> None:
        """At those of some of `photos` that are unseen. It may be stopped at any point."""
        with self._lock:
            self._recall(self.unseen(rows))  # another program may be indexing too
        if not len(wanted := self.unseen(rows)):
            return
        progress(Phase.INDEXING, len(rows) - len(wanted), len(rows))
        self.tower()
        results = self._pool.imap(self._look, wanted.tolist())
        for done, _ in enumerate(results, len(rows) - len(wanted) + 1):
            progress(Phase.INDEXING, done, len(rows))

    def _look(self, row: int) -> None:
        stored, digest = bytes(WIDTH), self._table.digests[row]
        if not (digest and self._cache.thumbnail(digest)):
            return  # the cache was cleared, and the photo waits for the next scan
        with suppress(Unreadable):
            stored = packed(self.tower().encode(self._pictures.small(row, turned=False)))
            self._cache.save_vector(KEY, digest, stored)
        with self._lock:
            self._keep([row], [stored])

    def _read(self, rows: Rows) -> None:
        size, held = len(self._table.paths), len(self._scales)
        if size > held:
            vectors = np.zeros((size, WIDTH), np.int8)
            vectors[:held] = self._vectors
            self._vectors = vectors
            self._scales = np.append(self._scales, np.full(size - held, np.nan, np.float32))
        encoded, digests = self._cache.encoded(KEY), self._table.digests
        stored = np.array([digests[row] in encoded for row in range(size)], bool)
        self.revision += not np.isnan(self._scales[~stored]).all()
        self._scales[~stored] = np.nan
        self._recall(self.unseen(rows[stored[rows]]))

    def _recall(self, rows: Rows) -> None:
        for start in range(0, len(rows), BATCH):
            found = fetch(self._table, self._cache, KEY, rows[start : start + BATCH].tolist())
            sound = {row: vector for row, vector in found.items() if len(vector) == WIDTH}
            self._keep(list(sound), sound.values())

    def _keep(self, rows: list[int], stored: Iterable[bytes]) -> None:
        vectors = np.frombuffer(b"".join(stored), np.int8).reshape(-1, WIDTH)
        lengths = np.linalg.norm(vectors.astype(np.float32), axis=1)
        self.revision += bool(rows)
        self._vectors[rows] = vectors
        self._scales[rows] = (lengths > 0) / np.maximum(lengths, 1)
