"""Keeping answers with their photos as files are moved, rewritten and edited."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from photosorter.library.labelling import keep_pictures, keep_traces
from photosorter.library.table import PhotoTable, short
from photosorter.photos.read import Unreadable, digest_file
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue
from photosorter.store.records import Known


class Succession:
    """Finds the heirs of the catalogue's photos among one scan's files, as they are read."""

    def __init__(self, table: PhotoTable, catalogue: Catalogue, stand_ins: Mapping[str, str]):
        self._table, self._catalogue = table, catalogue
        known = catalogue.known()
        self._digests: dict[int, set[bytes]] = defaultdict(set)
        for each in known:
            self._digests[each.photo].add(each.digest)
        self._settled = {each.digest for each in known}
        self._by_fingerprint: dict[int, list[Known]] = defaultdict(list)
        for each in known:
            if each.fingerprint:
                self._by_fingerprint[short(each.fingerprint)].append(each)
        self._fingerprints = np.array(list(self._by_fingerprint), np.uint64)
        self._edited = {stand_ins[each.path]: each for each in known if each.path in stand_ins}

    def pass_answers_on(self, rows: list[int]) -> bool:
        """Whether any of these rows inherited."""
        table, heirs = self._table, []
        prints = table.columns["fingerprint"][table.columns["same"][rows]]
        alike = np.isin(prints, self._fingerprints).tolist()
        for row, fingerprint, is_alike in zip(rows, prints.tolist(), alike, strict=True):
            digest, path = table.digests[row], table.paths[row]
            if digest is None or digest in self._settled:
                continue
            original = self._edited.get(path)
            forebears = [original] if original and self._is_where_it_was(original) else []
            if is_alike:
                same_place_first = sorted(
                    self._by_fingerprint[fingerprint], key=lambda each: each.path != path
                )
                forebears += [each for each in same_place_first if not self._is_where_it_was(each)]
            if forebears:
                heirs.append((digest, forebears[0].photo))
                self._settled.add(digest)
        if heirs:
            self._catalogue.pass_on(heirs)
        return bool(heirs)

    def _is_where_it_was(self, known: Known) -> bool:
        try:
            return digest_file(known.path) in self._digests[known.photo]
        except Unreadable:
            return False


def settle(table: PhotoTable, catalogue: Catalogue, cache: Cache) -> None:
    """After a scan: files that both exist are two photos, and each photo's record is current."""
    known = catalogue.known()
    if not known:
        return
    rows = np.flatnonzero(table.shown()).tolist()
    here = {digest: row for row in rows if (digest := table.digests[row])}
    known = [each for each in known if each.digest in here]
    taken: set[int] = set()
    stale = {}
    for each in sorted(known, key=lambda each: table.paths[here[each.digest]] != each.path):
        row = here[each.digest]
        path, fingerprint = table.paths[row], table.photo(row)["fingerprint"]
        if each.photo in taken:
            catalogue.separate(each.digest, path)
        if each.photo in taken or path != each.path or fingerprint != short(each.fingerprint):
            stale[each.digest] = path
        taken.add(each.photo)
    if stale:
        keep_traces(catalogue, cache, stale)
        known = catalogue.known()
    wanted = (each.digest for each in known if each.wants_picture and each.digest in here)
    keep_pictures(catalogue, cache, wanted, at_least=0)
