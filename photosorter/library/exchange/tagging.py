"""Writing albums and favourites to XMP sidecars: the only writing in a photo folder."""

import os
import secrets
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from photosorter.learn.albums.answers import Verdict
from photosorter.library.core import Library
from photosorter.library.exchange.importing import listings
from photosorter.library.exchange.keywords import OwnersKeywords, packets
from photosorter.library.identity.lasting_records import keep_traces
from photosorter.library.model.sorting import Sorting
from photosorter.library.runtime.progress import Phase, Progress, quietly
from photosorter.message import Message
from photosorter.photos.finding.sidecars import Sidecar
from photosorter.photos.finding.walk import PhotoFile, Skipped
from photosorter.photos.metadata import xmp
from photosorter.photos.metadata.sidecars import MAX_BYTES
from photosorter.photos.metadata.xmp_editing import (
    EditedSidecar,
    added_keywords,
    keyword_for,
    keyword_paths,
)
from photosorter.photos.read import Unreadable, identified, over_limit, read
from photosorter.store.album_rows import folded


class Wanted(NamedTuple):
    """What one photo's sidecar should say."""

    file: PhotoFile
    digest: bytes
    sidecars: Sequence[Sidecar]
    albums: Sequence[str]
    """As keywords."""
    favourite: bool
    undecided: Sequence[str] = ()
    """The keywords of albums that cannot judge it yet. They stay as they are."""


@dataclass(frozen=True)
class Change:
    sidecar: str
    is_new: bool
    added: Sequence[str]
    removed: Sequence[str]
    favourite: bool | None
    """Whether it gets five stars or gives them back. None if its stars stay."""
    wanted: Wanted
    owners: Sequence[str]
    """The keywords that the owner gave the photo."""


@dataclass
class Changes:
    """A plan, or what became of one."""

    changes: list[Change] = field(default_factory=list)
    failed: list[Skipped] = field(default_factory=list)
    """Sidecars that are left alone, and why."""


def plan_tags(library: Library, sorting: Sorting, progress: Progress = quietly) -> Changes:
    """For answers and sure guesses. Photos that are not sorted yet keep what they have."""
    table, keywords = library.table, [keyword_for(album.name) for album in sorting.albums]
    members, sorted_yet = sorting.verdicts >= Verdict.IN, sorting.judged | sorting.answered
    waiting = np.array([sorting.waiting(album.id).any() for album in sorting.albums], bool)
    undecided, jobs = waiting & ~sorting.settled, []
    roots = filter(os.path.isdir, library.folders)
    for listing in listings(roots, library.catalogue.left_out(), progress).values():
        for file in listing.photos:
            row = table.row_at(file.path)
            if row is None or row >= len(sorted_yet) or not sorted_yet[row] or table.problem(row):
                continue
            albums = [word for word, is_in in zip(keywords, members[row], strict=True) if is_in]
            favourite = table.marks(row).favourite is True
            beside = listing.sidecars.get(file.path, ())
            if (digest := table.digests[row]) and (albums or favourite or beside):
                words, stay = list(filter(None, albums)), list(compress(keywords, undecided[row]))
                jobs.append(Wanted(file, digest, beside, words, favourite, stay))
    owners, plan = OwnersKeywords(library.catalogue, library.cache), Changes()
    for done, found in enumerate(library.pool.imap(lambda job: _plan(job, owners), jobs), 1):
        if isinstance(found, Change):
            plan.changes.append(found)
        elif found:
            plan.failed.append(found)
        progress(Phase.READING_TAGS, done, len(jobs))
    plan.changes.sort(key=lambda change: change.sidecar)
    plan.failed.sort()
    return plan


def write_tags(library: Library, plan: Changes, progress: Progress = quietly) -> Changes:
    """Each sidecar is read again, so what another program wrote since the plan is kept."""
    catalogue, adding = library.catalogue, [change for change in plan.changes if change.added]
    if adding:  # first, so that no keyword is ever out there without being known as ours
        photos = {change.wanted.digest: change.wanted.file.path for change in adding}
        ids = catalogue.ids(photos)
        catalogue.tagged.record((ids[c.wanted.digest], word) for c in adding for word in c.added)
        keep_traces(catalogue, library.cache, photos)
    outcome = Changes(failed=plan.failed.copy())

    def write(change: Change) -> Change | Skipped:
        try:
            _replace(Path(change.sidecar), _edited(change))
        except Unreadable as error:
            return Skipped(change.sidecar, error.reason)
        except OSError as error:
            cause = (error.strerror or str(error)).lower()
            return Skipped(change.sidecar, Message.tr("cannot be written: {cause}", cause=cause))
        return change

    for done, result in enumerate(library.pool.imap(write, plan.changes), 1):
        if isinstance(result, Change):
            outcome.changes.append(result)
        else:
            outcome.failed.append(result)
        progress(Phase.WRITING_TAGS, done, len(plan.changes))
    outcome.changes.sort(key=lambda change: change.sidecar)
    outcome.failed.sort()
    return outcome


def _plan(wanted: Wanted, owners: OwnersKeywords) -> Change | Skipped | None:
    path = f"{wanted.file.path}.xmp"
    there = (
        each.path
        for each in wanted.sidecars
        if each.path[:-3] == path[:-3] and each.path[-3:].lower() == "xmp"
    )
    path = next(there, path)
    try:
        sidecar = _opened(path)
    except Unreadable as error:
        return Skipped(path, error.reason) if wanted.albums or wanted.favourite else None
    ours = added_keywords(sidecar.packet)
    added = [word for word in wanted.albums if word not in ours]
    theirs = owners.of(wanted.file, wanted.sidecars)[0] if added else []
    # A keyword that is there already stays the owner's, and so is never removed.
    present = set(map(folded, (*theirs, *xmp.beside(sidecar.packet).keywords)))
    present -= {folded(word) for word in ours}
    added = [word for word in added if folded(word) not in present]
    removed = [word for word in ours if word not in (*wanted.albums, *wanted.undecided)]
    favourite = wanted.favourite if sidecar.set_favourite(wanted.favourite) else None
    if not (added or removed) and favourite is None:
        return None
    return Change(path, not os.path.exists(path), added, removed, favourite, wanted, theirs)


def _opened(path: str) -> EditedSidecar:
    if os.path.islink(path):
        raise Unreadable(Message.tr("a link, which may be another photo's sidecar too"))
    if not os.path.exists(path):
        return EditedSidecar()
    if len(data := read(path, MAX_BYTES + 1)) > MAX_BYTES:
        raise over_limit(MAX_BYTES)
    if not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK)):
        raise Unreadable(Message.tr("read-only"))
    return EditedSidecar(data)


def _edited(change: Change) -> bytes:
    sidecar, others = _opened(change.sidecar), []
    if change.owners and sidecar.lacks_a_list():
        found = list(packets(change.wanted.sidecars))
        with suppress(Unreadable):
            data = identified(change.wanted.file.path)[1]
            found.append(xmp.Packet(xmp.parse_tree(xmp.find_packet(data))))
        others = keyword_paths(found, change.owners)
    if change.added or change.removed:
        kept = [word for word in added_keywords(sidecar.packet) if word not in change.removed]
        present = xmp.beside(sidecar.packet).keywords
        sidecar.set_keywords(kept + [word for word in change.added if word not in present], others)
    if change.favourite is not None:
        sidecar.set_favourite(change.favourite)
    return sidecar.data()


def _replace(path: Path, data: bytes) -> None:
    """Whole or not at all, even at a power cut."""
    partial = path.with_name(f".photosorter-{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # it is new, or on a card that has no permissions
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
