"""Passing answers on to the files that take a photo's place: rewritten ones, and edits."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from photosorter.library.identity.fingerprints import halves, was_decoded
from photosorter.photos.read import Unreadable, digest_file
from photosorter.store.cache import Cache
from photosorter.store.records import Known, Trace


def digest_at(path: str) -> bytes | None:
    try:
        return digest_file(path)
    except Unreadable:
        return None


def remembered_digest(cache: Cache, path: str) -> bytes | None:
    """For files that scans do not read, such as a RAW beside its JPEG: hashed once a version."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    name = f"digest {path!a} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    if stored := cache.state(name):
        return stored[0]
    if found := digest_at(path):
        cache.save_state(name, found)
    return found


@dataclass
class Inheritance:
    """What follows from changes to files, for `Editor.inherit` to save."""

    heirs: list[tuple[bytes, int]] = field(default_factory=list)
    """Further digests of these photos."""
    private: dict[bytes, tuple[str, int]] = field(default_factory=dict)
    """Photos of their own that show a private one: each path, and when that one was marked."""
    strangers: list[Trace] = field(default_factory=list)
    """Other pictures in a private one's place. The next scan could no longer tell them from it."""
    parted: dict[bytes, str] = field(default_factory=dict)
    """Versions of one photo that now exist side by side, and so become photos of their own."""
    originals: dict[bytes, str] = field(default_factory=dict)
    """Where the private files are that others stand for."""


class Lineage:
    """Finds the heirs of some known photos among files, as they are read.

    `stand_ins` is a listing's, and `previous` has the digests that changed files used to have.
    `same_shot` compares the digests that one path had before and has now.
    """

    def __init__(
        self,
        known: Sequence[Known],
        stand_ins: Mapping[str, str] | None = None,
        previous: Mapping[str, bytes] | None = None,
        same_shot: Callable[[bytes, bytes], bool | None] = lambda earlier, later: None,
    ) -> None:
        self._previous, self._same_shot = previous or {}, same_shot
        self._known = {each.digest: each for each in known}
        self._settled = {each.digest for each in known if was_decoded(each.fingerprint)}
        self._alike: dict[bytes, list[Known]] = defaultdict(list)
        self._last_at: dict[str, list[Known]] = defaultdict(list)
        for each in known:
            self._last_at[each.path].append(each)
            for half in halves(each.fingerprint):
                self._alike[half].append(each)
        # Hashing every RAW file would slow each scan, so only those with a known name are read.
        names = {os.path.basename(each.path) for each in known} if stand_ins else set()
        self._originals: dict[str, list[str]] = defaultdict(list)
        for original, shown in (stand_ins or {}).items():
            if os.path.basename(original) in names:
                self._originals[shown].append(original)

    def heirs(self, files: Iterable[Trace]) -> Inheritance:
        found = Inheritance()
        for file in files if self._known else ():
            digest, path, fingerprint = file
            if digest in self._settled and path not in self._originals:
                continue
            own, alike, replaced = self._known.get(digest), [], []
            if digest not in self._settled:
                alike = [each for half in halves(fingerprint) for each in self._alike.get(half, ())]
                replaced = _others(own, self._was_at(path))
            if not (alike or replaced or path in self._originals):
                continue
            self._settled.add(digest)
            originals = _others(own, map(self._held_by, self._originals.pop(path, ())))
            same = {each: self._same_shot(each.digest, digest) for each in replaced}
            alike = _others(own, alike) + [each for each in replaced if same[each]]
            if forebear := next(iter(originals), None) or self._rewritten(path, own, alike):
                found.heirs.append((digest, forebear.photo))
            # Even a copy that stays a photo of its own shows what must not be shared, and
            # so may any file in its place that is not known to be another picture.
            maybe = [each for each in replaced if same[each] is None]
            if said := [e.sharing_said for e in (*originals, *alike, *maybe) if e.never_share]:
                found.private[digest] = path, max(said)
            elif any(each.never_share for each in replaced):
                found.strangers.append(file)
        return found

    def _was_at(self, path: str) -> list[Known]:
        """The photo that a changed file last held, or failing that, all that it ever did."""
        last = self._known.get(self._previous.get(path, b""))
        return [last] if last else self._last_at.get(path, [])

    def _rewritten(self, path: str, own: Known | None, alike: list[Known]) -> Known | None:
        """The photo, among those with the same picture, that this file was made from."""
        for each in sorted(alike, key=lambda each: (each.path != path, -each.photo)):
            was_here = each.path == path or self._previous.get(path) == each.digest
            if was_here and not (own and own.photo < each.photo):
                return each
            # A file with answers of its own takes over only from the one that it replaced.
            if not own and not self._is_where_it_was(each):
                return each
        return None

    def _is_where_it_was(self, known: Known) -> bool:
        found = self._held_by(known.path)
        return found is not None and found.photo == known.photo

    def _held_by(self, path: str) -> Known | None:
        return self._known.get(digest_at(path) or b"")


def _others(own: Known | None, found: Iterable[Known | None]) -> list[Known]:
    return [each for each in found if each and not (own and own.photo == each.photo)]
