"""From a choice of photos to files: planning an export, and writing it."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from itertools import chain, starmap, zip_longest
from operator import ne
from pathlib import Path

from filelock import FileLock, Timeout

from photosorter.library.choice import Choice, choose
from photosorter.library.core import Library
from photosorter.library.identity.lasting_records import keep_traces
from photosorter.library.model.sorting import Sorting
from photosorter.library.model.table import Rows
from photosorter.library.runtime.progress import Phase, Progress, quietly
from photosorter.library.sharing.friends import Friend, proper_name, remember
from photosorter.library.sharing.items import crop_to_subjects, items_of
from photosorter.library.sharing.records import CatalogueLedger, safeguards
from photosorter.library.sharing.withdrawals import Withdrawals
from photosorter.message import Message
from photosorter.photos.read import digest
from photosorter.share.destination.notices import refusal
from photosorter.share.options import AlbumExport, Options
from photosorter.share.plan import Plan, plan
from photosorter.share.write import Outcome, write


@dataclass(frozen=True)
class ExportPlan(Plan):
    """A plan, with what it was made from."""

    choice: Choice = field(kw_only=True)


def export(
    library: Library,
    destination: str | Path,
    choice: Choice | None = None,
    options: Options | None = None,
    progress: Progress = quietly,
) -> Outcome:
    """Sort, choose, plan and write, for a caller that has no need to look at the steps."""
    sorting, choice = library.sort(progress), choice or Choice()
    rows = choose(library, sorting, choice, progress).rows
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
) -> ExportPlan:
    """What exporting these rows of each album would do. Writes no file, and no record."""
    options = replace(
        options,
        selection=choice.selection(dated=options.dated),
        friend=None if choice.friend is None else proper_name(library, choice.friend),
        batch=date.today().isoformat() if choice.only_new else options.batch,
    )
    known = library.catalogue.known()
    ids, withdrawals = {k.digest: k.photo for k in known}, Withdrawals(library, sorting, known)

    def id_of(photo: bytes) -> int:
        """A photo that the catalogue has not heard of gets its real id when it is written."""
        return ids.setdefault(photo, -1 - len(ids))

    items = {album: items_of(library.table, own, id_of) for album, own in rows.items()}
    if choice.crop and not options.originals:
        crop_to_subjects(library, sorting, rows, items, choice.crop, progress)
    albums = [
        AlbumExport(
            album, sorting.albums[sorting.column(album)].name, own, withdrawals.of(album, choice)
        )
        for album, own in items.items()
    ]
    ledger = CatalogueLedger(library.catalogue.exports)
    planned = plan(destination, albums, options, ledger, safeguards(library))
    waiting = {album for album in rows if sorting.waiting(album).any()}
    planned.warnings.extend(
        Message.tr(
            "{album} waits for the search model to see every photo, so it may lack some, "
            "and its earlier copies stay",
            album=each.album.name,
        )
        for each in planned.albums
        if each.album.id in waiting
    )
    planned.warnings.extend(
        Message.tr(
            "{album} has lost its examples, so its earlier copies stay until it has new ones",
            album=each.album.name,
        )
        for each in planned.albums
        if each.kept and not (each.album.id in waiting or withdrawals.has_evidence(each.album.id))
    )
    return ExportPlan(**vars(planned), choice=replace(choice, albums=tuple(rows)))


def write_export(library: Library, planned: ExportPlan, progress: Progress = quietly) -> Outcome:
    """Refuses while another export writes there, and a plan that events have overtaken."""
    catalogue, destination = library.catalogue, planned.destination
    with _only_export(library, destination):
        photos = {copy.item.digest: copy.item.source for copy in planned.copies}
        ids = catalogue.ids(photos)
        albums = [
            replace(each.album, items=[replace(i, photo=ids[i.digest]) for i in each.album.items])
            for each in planned.albums
        ]
        keepers = CatalogueLedger(catalogue.exports), safeguards(library)
        current = plan(destination, albums, planned.options, *keepers)
        _refuse_if_overtaken(planned, current)
        keep_traces(catalogue, library.cache, photos)
        pool, report = library.pool, partial(progress, Phase.EXPORTING)
        outcome = write(current, *keepers, pool.imap, report, pool.workers)
        _record_sent(library, current, planned.choice, outcome)
        return outcome


def _refuse_if_overtaken(shown: Plan, current: Plan) -> None:
    def photos(each: Plan) -> Iterator[object]:
        return chain(((copy.path, copy.item.source) for copy in each.copies), each.kept)

    if any(copy.item.photo in current.barred for copy in current.copies):
        cause = Message.tr("a photo was marked never to share meanwhile; export again")
        raise refusal(shown.destination, cause)
    differ = any(starmap(ne, zip_longest(photos(shown), photos(current))))
    if differ or set(shown.changes) != set(current.changes):
        cause = Message.tr("something has changed since the preview; export again")
        raise refusal(shown.destination, cause)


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


def _record_sent(library: Library, written: Plan, choice: Choice, outcome: Outcome) -> None:
    failed, exports = {source for source, _ in outcome.failed}, library.catalogue.exports
    sent = [
        (each.album.id, item.photo)
        for each in written.albums
        for item in each.album.items
        if item.source not in failed
    ]
    if name := written.options.friend:
        remember(library, Friend(name, choice, written.options, written.destination))
        exports.record_sent_to(name, (photo for _, photo in sent))
    else:
        exports.record_sent(sent)
