"""After a scan, bringing what the catalogue knows of each photo up to date."""

from collections.abc import Callable

import numpy as np

from photosorter.learn.likeness.bursts import same_layout
from photosorter.library.identity.lasting_records import keep_pictures, keep_traces
from photosorter.library.identity.lineage import Inheritance
from photosorter.library.model.table import PhotoTable
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue


def settle(
    table: PhotoTable, catalogue: Catalogue, cache: Cache, inherit: Callable[[Inheritance], object]
) -> None:
    """Files that both exist are two photos, and each photo's record is current."""
    known = catalogue.known()
    if not known:
        return
    rows = np.flatnonzero(table.shown()).tolist()
    here = {trace.digest: trace for trace in table.traces(rows)}
    known = [each for each in known if each.digest in here]
    taken: set[int] = set()
    stale, parted = {}, {}
    for each in sorted(known, key=lambda each: here[each.digest].path != each.path):
        _, path, fingerprint = here[each.digest]
        if each.photo in taken:
            parted[each.digest] = path
        if each.photo in taken or (path, fingerprint) != (each.path, each.fingerprint):
            stale[each.digest] = path
        taken.add(each.photo)
    inherit(Inheritance(parted=parted))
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
    if old.camera_time is None or new.camera_time is None:
        return alike or None
    if old.camera_time == new.camera_time:
        return True
    # Editors correct a clock by whole hours. Any other new time and picture is a name used again.
    return None if alike or (old.camera_time - new.camera_time) % 3600 == 0 else False
