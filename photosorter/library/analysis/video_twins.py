"""Other files of a video that is never shared. A chat's copy may have another frame as its tile."""

from collections.abc import Iterator, Sequence

import numpy as np

from photosorter.learn.likeness import twins
from photosorter.library.model.table import PhotoTable, Rows
from photosorter.photos.formats.jpeg import from_jpeg
from photosorter.photos.read import Unreadable
from photosorter.photos.video import picture_at
from photosorter.store.cache import Cache
from photosorter.store.privacy import Private

SAME_LENGTH = 0.3  # seconds: encoding again adds or drops a few frames
MOST_LOOKS = 12  # for each private one, since a dashboard camera's clips are all of one length


class VideoTwins:
    """Videos of the same length are compared at the moment of the private one's tile."""

    def __init__(self, table: PhotoTable, cache: Cache) -> None:
        self._table, self._cache = table, cache
        self._same: dict[tuple[bytes, bytes | None], bool] = {}

    def among(self, rows: Rows, private: Sequence[Private]) -> Iterator[tuple[int, int]]:
        """Those of the rows that are twins, each with when its twin was marked."""
        table = self._table
        rows = rows[table.durations(rows) > 0]
        if not len(rows):
            return
        readable = np.flatnonzero(table.readable())
        videos = readable[table.durations(readable) > 0]
        for mark in private:
            if (seen := self._cache.traits(mark.digest)) and seen.duration:
                near = videos[np.abs(table.durations(videos) - seen.duration) <= SAME_LENGTH]
                for row in rows[np.isin(rows, self._likeliest(near, seen.sketch))].tolist():
                    if self._shows(row, mark.digest, seen.moment):
                        yield row, mark.said

    def _likeliest(self, rows: Rows, sketch: bytes) -> Rows:
        if len(rows) <= MOST_LOOKS:
            return rows
        digests = [self._table.digests[row] or b"" for row in rows.tolist()]
        stored = self._cache.sketches(digests)
        joined = b"".join([sketch, *(stored.get(each, sketch) for each in digests)])
        own, *others = np.frombuffer(joined, np.uint8).reshape(-1, len(sketch)).astype(int)
        return rows[np.argsort(np.abs(others - own).sum(axis=1), kind="stable")[:MOST_LOOKS]]

    def _shows(self, row: int, private: bytes, moment: float) -> bool:
        pair = private, self._table.digests[row]
        if pair not in self._same:
            try:
                tile = from_jpeg(self._cache.thumbnail(private) or b"")
                frame = picture_at(self._table.paths[row], moment, max(tile.shape))
            except Unreadable:
                return True  # it may be one
            secret = twins.Secret.of(twins.miniature(tile), None, 0)
            comparison = twins.Comparison(secret, 0, twins.ZOOMS[:3])
            self._same[pair] = comparison.finds(twins.miniature(frame))
        return self._same[pair]
