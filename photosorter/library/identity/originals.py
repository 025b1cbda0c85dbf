"""The RAW or original of a photo that is never shared must stay so when it is left alone."""

from collections.abc import Mapping

from photosorter.library.identity.lineage import Inheritance, remembered_digest
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue


def cover(catalogue: Catalogue, cache: Cache, originals: Mapping[str, bytes]) -> Inheritance:
    """`originals` has, for each one's path, the digest of the private photo that stands for it."""
    found = Inheritance()
    known = {each.digest: each for each in catalogue.known()} if originals else {}
    for path, shown in originals.items():
        if not (digest := remembered_digest(cache, path)):
            continue
        found.originals[digest] = path
        if digest not in known:
            found.heirs.append((digest, known[shown].photo))
        elif not known[digest].never_share:
            found.private[digest] = path, known[shown].sharing_said
    return found
