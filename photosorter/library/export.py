"""From a choice of photos to files: planning an export, writing it, and copies to drag out."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from datetime import date, timedelta
from functools import partial
from math import isnan
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from photosorter.library.choice import Choice, belonging, choose
from photosorter.library.core import Library
from photosorter.library.identity.lasting_records import keep_traces
from photosorter.library.model.local_clock import as_datetime
from photosorter.library.model.sorting import Sorting
from photosorter.library.model.table import BLANK, PhotoTable, Rows
from photosorter.library.runtime.progress import Progress, Stage, quietly
from photosorter.message import Message
from photosorter.photos.read import Unreadable, digest
from photosorter.share.destination import names
from photosorter.share.destination.ledger import Entry
from photosorter.share.destination.notices import refusal
from photosorter.share.formats import render
from photosorter.share.options import AlbumExport, Item, Options
from photosorter.share.plan import Plan, plan
from photosorter.share.write import Outcome, write
from photosorter.store.catalogue import Catalogue
from photosorter.store.records import Known


@dataclass(frozen=True)
class _Ledger:
    catalogue: Catalogue

    def entries(self, destination_id: str) -> list[Entry]:
        return [Entry(*row) for row in self.catalogue.exports.copies(destination_id)]

    def record(self, destination_id: str, entries: Sequence[Entry]) -> None:
        self.catalogue.exports.record_copies(destination_id, map(astuple, entries))

    def forget(self, destination_id: str, entries: Sequence[Entry]) -> None:
        self.catalogue.exports.forget_copies(destination_id, ((e.path, e.digest) for e in entries))


def export(
    library: Library,
    destination: str | Path,
    choice: Choice | None = None,
    options: Options | None = None,
    progress: Progress = quietly,
) -> Outcome:
    """Sort, choose, plan and write, for a caller that has no need to look at the steps."""
    sorting, choice = library.sort(progress), choice or Choice()
    rows = choose(library, sorting, choice).rows
    planned = plan_export(
        library, sorting, rows, Path(destination), choice, options or Options(), progress
    )
    return write_export(library, planned, progress)


def plan_export(
    library: Library,
    sorting: Sorting,
    rows: Mapping[int, Rows],
    destination: Path,
    choice: Choice,
    options: Options,
    progress: Progress = quietly,
) -> Plan:
    """What exporting these rows of each album would add and remove. Writes no file."""
    table, catalogue = library.table, library.catalogue
    if choice.only_new:
        options = replace(options, batch=date.today().isoformat())
    items = {album: [_item(table, row) for row in own.tolist()] for album, own in rows.items()}
    ids = catalogue.ids({item.digest: item.source for own in items.values() for item in own})
    shape = None if options.originals else choice.crop
    if shape or (options.gallery and library.subjects.available):
        _place_subjects(library, sorting, rows, items, shape, progress)
    known = catalogue.known()
    albums = [
        AlbumExport(
            album,
            sorting.albums[sorting.column(album)].name,
            [replace(item, photo=ids[item.digest]) for item in own],
            frozenset(_withdrawn(library, sorting, album, choice, known)),
        )
        for album, own in items.items()
    ]
    return plan(destination, albums, options, _Ledger(catalogue))


def write_export(library: Library, planned: Plan, progress: Progress = quietly) -> Outcome:
    """Refuses while another export writes there, and a plan that events have overtaken."""
    with _only_export(library, planned.destination):
        marks = library.catalogue.marks()
        if any(marks.get(copy.item.digest, BLANK).never_share for copy in planned.copies):
            cause = Message.tr("a photo was marked never to share meanwhile; export again")
            raise refusal(planned.destination, cause)
        return _write(library, planned, progress)


@contextmanager
def _only_export(library: Library, destination: Path) -> Iterator[None]:
    """The lock lies in the cache: a destination may be on a drive that has none, or be sent on."""
    name = digest(os.fsencode(str(destination).casefold())).hex()
    lock = FileLock(library.cache.folder / "exporting" / name, blocking=False)
    try:
        held = lock.acquire()
    except Timeout:
        cause = Message.tr("another export is writing there; try again when it has finished")
        raise refusal(destination, cause) from None
    with held:
        yield


def _write(library: Library, planned: Plan, progress: Progress) -> Outcome:
    catalogue = library.catalogue
    keep_traces(catalogue, library.cache, {c.item.digest: c.item.source for c in planned.copies})
    report = partial(progress, Stage.EXPORTING)
    outcome = write(planned, _Ledger(catalogue), library.pool.imap, report)
    failed = {source for source, _ in outcome.failed}
    catalogue.exports.record_sent(
        (each.album.id, item.photo)
        for each in planned.albums
        for item in each.album.items
        if item.source not in failed
    )
    return outcome


def loose_copies(library: Library, rows: Sequence[int]) -> list[Path]:
    """Copies that are safe to share, of those of the rows that may be shared.

    They stay in the cache for a day, since a mail program may read them only when it sends.
    """
    table, home = library.table, library.cache.folder / "dragged"
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    for old in home.iterdir():
        if time.time() - old.stat().st_mtime > timedelta(days=1).total_seconds():
            shutil.rmtree(old, ignore_errors=True)
    folder = Path(tempfile.mkdtemp(dir=home))
    # A file that no scan has read may yet turn out to be a photo that is never to be shared.
    allowed = [r for r in rows if table.size(r)[0] and not table.marks(r).never_share]
    items = [_item(table, row) for row in allowed]

    def copy(job: tuple[Item, str]) -> Path | None:
        try:
            (folder / job[1]).write_bytes(render.render(job[0], None, Options()))
        except Unreadable:
            return None
        return folder / job[1]

    jobs = zip(items, names.copy_names(items, Options()), strict=True)
    return sorted(filter(None, library.pool.imap(copy, jobs)))


def _item(table: PhotoTable, row: int) -> Item:
    file, seconds = table.file(row), table.taken([row])[0]
    taken = None if isnan(seconds) else as_datetime(seconds)
    width, height = table.size(row, turned=False)
    return Item(0, file.path, table.digests[row] or b"", file.size, width, height, taken)


def _place_subjects(
    library: Library,
    sorting: Sorting,
    rows: Mapping[int, Rows],
    items: dict[int, list[Item]],
    shape: str | None,
    progress: Progress,
) -> None:
    taught = [each.id for each in sorting.albums if sorting.examples(each.id).any()]
    finder = library.subjects.finder(sorting, taught if shape else list(rows))

    def place(job: tuple[int, int]) -> None:
        album, index = job
        row = int(rows[album][index])
        box = finder.box(row, album, shape) if shape else None
        items[album][index] = replace(items[album][index], crop=box, focus=finder.focus(row, album))

    jobs = [(album, index) for album, own in rows.items() for index in range(len(own))]
    for done, _ in enumerate(library.pool.imap(place, jobs), 1):
        progress(Stage.FINDING_SUBJECTS, done, len(jobs))


def _withdrawn(
    library: Library, sorting: Sorting, album: int, choice: Choice, known: Sequence[Known]
) -> Iterator[int]:
    """Photos that are known not to belong. A photo that is merely not here is not one of them."""
    table, replaced = library.table, library.scanner.survey.stand_ins
    here = table.shown_as()[: len(sorting.shown)] >= 0
    decided = sorting.settled[:, sorting.column(album)] | (here & sorting.judged)
    out = np.append(decided & ~belonging(sorting, album, choice), False).tolist()
    for each in known:
        row = table.row_of(each.digest)
        row = len(here) if row is None else min(row, len(here))
        if out[row] or table.marks_of(each.digest).never_share or each.path in replaced:
            yield each.photo
