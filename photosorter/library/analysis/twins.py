"""Which photos show the same picture, or the same moment, as one that is never shared."""

import os
import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.likeness import twins
from photosorter.library.analysis.miniatures import make_miniatures, opened
from photosorter.library.analysis.pictures import Pictures
from photosorter.library.analysis.video_twins import VideoTwins
from photosorter.library.model.table import Mask, PhotoTable, Rows
from photosorter.photos import traits
from photosorter.photos.finding.edit_names import stem_of
from photosorter.photos.read import Unreadable
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue
from photosorter.store.privacy import Private

# More photos than this in one second were dated by hand, by their names or by a stopped clock.
MOST_IN_A_SECOND = 40
NO_TWIN = -1


class Twins:
    """For any thread. It writes nothing to the catalogue."""

    def __init__(
        self, table: PhotoTable, catalogue: Catalogue, cache: Cache, pictures: Pictures
    ) -> None:
        self._table, self._catalogue, self._cache = table, catalogue, cache
        self._pictures, self._videos = pictures, VideoTwins(table, cache)
        self._lock = threading.Lock()
        self._tried: set[Private] = set()
        self._secrets: dict[bytes, twins.Secret] = {}
        """In the order in which they became known."""
        self._found: dict[int, tuple[int, int]] = {}
        """For a row: with how many of them it was compared, and when its latest twin was marked."""

    def held(self, rows: Rows | Sequence[int]) -> Mask:
        """For each row, whether it waits for the owner's word, as the catalogue has it now.

        A photo that is itself never shared does not. Saying that a photo may be shared releases
        it from the marks that there were then, and not from later ones.
        """
        private = self._catalogue.privacy.private()
        if not private:
            return np.zeros(len(rows), bool)
        released, marked = self._catalogue.privacy.released(), {each.digest for each in private}
        asked = {row: self._table.digests[row] or b"" for row in np.asarray(rows).tolist()}
        with self._lock:
            self._take_up(private)
            unmarked = [row for row, digest in asked.items() if digest not in marked]
            said = self._latest(unmarked)
            for row, when in self._videos.among(np.array(unmarked, np.intp), private):
                said[row] = max(said[row], when)
        held = {row for row, when in said.items() if when > released.get(asked[row], NO_TWIN)}
        return np.isin(rows, list(held))

    def _take_up(self, private: list[Private]) -> None:
        now = {each.digest: each for each in private}
        if lifted := [d for d, s in self._secrets.items() if d not in now or now[d].said != s.said]:
            for digest in lifted:
                del self._secrets[digest]
            self._found.clear()
        self._tried.intersection_update(private)
        new = [e for e in private if e.digest not in self._secrets and e not in self._tried]
        stored = [self._catalogue.privacy.miniature(each.digest) for each in new]
        unkept = {each.digest: each.path for each in new if not each.has_miniature}
        stored += [each for each, _ in make_miniatures(self._catalogue, self._cache, unkept)]
        for each in filter(None, stored):
            mark = now[each.digest]
            secret = twins.Secret.of(opened(each), each.taken, mark.said, _name(mark.path))
            self._secrets[each.digest] = secret
        self._tried.update(each for each in new if each.digest not in self._secrets)

    def _latest(self, rows: list[int]) -> dict[int, int]:
        secrets, waiting = list(self._secrets.values()), defaultdict(list)
        latest = {}
        for row in rows:
            compared, latest[row] = self._found.get(row, (0, NO_TWIN))
            if compared < len(secrets):
                waiting[compared].append(row)
        for compared, group in waiting.items():
            sketches, sure = self._sketches(group)
            names = [_name(self._table.paths[row]) for row in group]
            given = self._taken(group), secrets[compared:]
            for place, comparisons in chain(
                twins.comparisons(sketches, *given), twins.namesakes(names, *given)
            ):
                row = group[place]
                latest[row] = self._compare(row, comparisons, latest[row])
            self._found.update((row, (len(secrets), latest[row])) for row in sure)
        return latest

    def _compare(self, row: int, comparisons: list[twins.Comparison], latest: int) -> int:
        if all(each.secret.said <= latest for each in comparisons):
            return latest
        try:
            picture = twins.miniature(self._pictures.small(row, turned=False))
        except Unreadable:  # it may be one
            return max(latest, *(each.secret.said for each in comparisons))
        for each in comparisons:
            if each.secret.said > latest and each.finds(picture):
                latest = each.secret.said
        return latest

    def _sketches(self, rows: list[int]) -> tuple[NDArray[np.uint8], list[int]]:
        """Also returns the rows whose sketches came from a scan, and so will not change."""
        digests = [self._table.digests[row] or b"" for row in rows]
        stored = self._cache.sketches(digests)
        found = [stored.get(d) or self._sketch(row) for row, d in zip(rows, digests, strict=True)]
        scanned = [row for row, digest in zip(rows, digests, strict=True) if digest in stored]
        return np.frombuffer(b"".join(found), np.uint8).reshape(len(rows), -1), scanned

    def _sketch(self, row: int) -> bytes:
        with suppress(Unreadable):
            return traits.sketch(self._pictures.small(row, turned=False))
        return bytes(3 * traits.SKETCH_SIDE**2)

    def _taken(self, rows: list[int]) -> NDArray[np.float64]:
        every = self._table.camera_times(np.flatnonzero(self._table.shown()))
        times, counts = np.unique(every, return_counts=True)
        taken = self._table.camera_times(rows)
        return np.where(np.isin(taken, times[counts > MOST_IN_A_SECOND]), np.nan, taken)


def _name(path: str) -> str:
    return stem_of(os.path.basename(path))
