"""After a scan, bringing what the catalogue knows of each photo up to date."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from photosorter.learn.likeness.bursts import same_layout
from photosorter.library.identity.lasting_records import keep_pictures, keep_traces
from photosorter.library.identity.lineage import digest_at
from photosorter.library.model.table import PhotoTable
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue


def settle(table: PhotoTable, catalogue: Catalogue, cache: Cache) -> None:
    """Files that both exist are two photos, and each photo's record is current."""
    known = catalogue.known()
    if not known:
        return
    rows = np.flatnonzero(table.shown()).tolist()
    here = {trace.digest: trace for trace in table.traces(rows)}
    known = [each for each in known if each.digest in here]
    taken: set[int] = set()
    stale = {}
    for each in sorted(known, key=lambda each: here[each.digest].path != each.path):
        _, path, fingerprint = here[each.digest]
        if each.photo in taken:
            catalogue.separate(each.digest, path)
        if each.photo in taken or (path, fingerprint) != (each.path, each.fingerprint):
            stale[each.digest] = path
        taken.add(each.photo)
    if stale:
        keep_traces(catalogue, cache, stale)
        known = catalogue.known()
    wanted = (each.digest for each in known if each.wants_picture and each.digest in here)
    keep_pictures(catalogue, cache, wanted, at_least=0)


def same_shot(cache: Cache, earlier: bytes, later: bytes) -> bool | None:
    """Whether the later photo under one name is an edit of the earlier. None if nothing tells."""
    old, new = cache.traits(earlier), cache.traits(later)
    if not (old and new):
        return None
    alike = same_layout(np.frombuffer(old.sketch + new.sketch, np.uint8).reshape(2, -1))
    if old.taken is None or new.taken is None:
        return alike or None
    if old.taken == new.taken:
        return True
    # Editors correct a clock by whole hours. Any other new time and picture is a name used again.
    return None if alike or (old.taken - new.taken) % 3600 == 0 else False


def cover_originals(table: PhotoTable, catalogue: Catalogue, stand_ins: Mapping[str, str]) -> None:
    """The RAW or original of a photo that is never shared must stay so if it is left alone."""
    rows = ((path, table.row_at(shown)) for path, shown in stand_ins.items())
    private = [
        (path, row) for path, row in rows if row is not None and table.marks(row).never_share
    ]
    if not private:
        return
    photo_of = {each.digest: each.photo for each in catalogue.known()}
    digests, originals = Counter(photo_of.values()), Counter(row for _, row in private)
    heirs = []
    for path, row in private:
        photo = photo_of[table.digests[row] or b""]
        covered = digests[photo] > originals[row]  # saves reading them on every scan
        if not covered and (digest := digest_at(path)) and digest not in photo_of:
            heirs.append((digest, photo))
    if heirs:
        catalogue.pass_on(heirs)
