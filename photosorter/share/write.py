"""Carry out a plan: copies in the worker pool, then each album's gallery, ZIPs and book."""

import math
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path

from natsort import natsort_keygen

from photosorter.errors import Cancelled
from photosorter.held_files import for_all
from photosorter.message import Message
from photosorter.photos.read import Unreadable
from photosorter.share.album_plan import AlbumPlan, CopyJob, as_item
from photosorter.share.destination import notices
from photosorter.share.destination.album_folder import AlbumFolder, sweep
from photosorter.share.destination.ledger import Entry, Ledger
from photosorter.share.destination.recipe import Recipe, tells_more
from photosorter.share.destination.safeguards import Safeguards, set_aside
from photosorter.share.formats import archive, book, gallery, video
from photosorter.share.formats.gallery import Map
from photosorter.share.formats.render import render
from photosorter.share.options import Item, Options
from photosorter.share.plan import Plan, plan
from photosorter.share.steps import Steps

# A second of video takes about as long to encode as this many photos.
_STEPS_A_SECOND = 8


@dataclass
class Outcome:
    written: int = 0  # copies of photos
    removed: int = 0  # of the plan's removals
    failed: list[tuple[str, str]] = field(default_factory=list)  # source, reason
    warnings: list[str] = field(default_factory=list)  # lines for the owner, beyond the plan's


@dataclass(frozen=True)
class _Made:
    job: CopyJob
    data: bytes = b""
    recipe: Recipe | None = None
    failure: tuple[str, str] | None = None


def write(
    planned: Plan,
    ledger: Ledger,
    safeguards: Safeguards,
    imap: Map,
    progress: Callable[[int, int], None],
    threads: int = 1,
) -> Outcome:
    """`progress` counts steps: one a photo written, and one a photo in a gallery, ZIP or book.

    A video is many steps. Videos are encoded one at a time, each on this many `threads`.
    """
    options = planned.options
    passes = options.gallery + options.zip + options.book
    total = sum(sum(map(_steps_of, a.jobs)) + passes * len(a.homes) for a in planned.albums)
    writer, step = _Writer(ledger, safeguards, imap, threads), Steps(total, progress)
    try:
        try:
            writer.purge(planned)
            progress(0, total)
            if planned.albums:
                planned.destination.mkdir(parents=True, exist_ok=True)
                sweep(planned.destination)
            folders = [writer.album(planned.destination, each, step) for each in planned.albums]
            progress(total, total)
            # Only now, so that a batch cut short goes on in all of its folders.
            for folder, target in zip(folders, planned.albums, strict=True):
                folder.finish(target.label)
        except (Cancelled, OSError):
            if planned.barred:  # they also leave the albums that it did not get to
                writer.purge(writer.plan_purge(planned))
            raise
        finally:
            writer.catch_up(planned)
    except OSError as error:
        raise notices.failure(planned.destination, error) from error
    return writer.outcome


class _Writer:
    def __init__(self, ledger: Ledger, safeguards: Safeguards, imap: Map, threads: int) -> None:
        self._threads = threads
        self._ledger, self._safeguards, self._imap = ledger, safeguards, imap
        self.outcome = Outcome()

    def purge(self, planned: Plan) -> None:
        """Take barred photos out of what the export does not update. It cannot be cancelled."""

        def clear(each: str | AlbumPlan) -> None:
            if isinstance(each, str):
                self._tell_of([set_aside(planned.destination / each, self._safeguards.refuge)])
            else:
                self.album(planned.destination, each, Steps()).finish(each.label)

        tainted: list[str | AlbumPlan] = [*planned.strays, *planned.purges]
        for_all(clear, tainted)

    def plan_purge(self, planned: Plan) -> Plan:
        return plan(planned.destination, (), Options(), self._ledger, self._safeguards)

    def catch_up(self, planned: Plan) -> None:
        """With the marks that were saved while the export ran."""
        barred = dict(planned.barred)
        while self._safeguards.barred().keys() - barred.keys():
            late = self.plan_purge(planned)
            self.purge(late)
            barred |= late.barred
        items = {copy.item.source: copy.item.photo for copy in planned.copies}
        self.outcome.failed += [(s, barred[photo]) for s, photo in items.items() if photo in barred]

    def album(self, destination: Path, target: AlbumPlan, step: Steps) -> AlbumFolder:
        label = target.label._replace(finished=bool(target.folder and target.folder.label.finished))
        keepers = self._ledger, self._safeguards
        if target.folder:
            folder = AlbumFolder(target.folder, *keepers)
        else:
            folder = AlbumFolder.create(destination / target.name, target.album.id, label, *keepers)
        try:
            self._take_out(folder, target)
            folder.relabel(target.name, label)
            self._copies(folder, target, step)
            self._bundles(folder, target, step)
        except Cancelled:
            folder.land()
            raise
        finally:
            folder.abandon()
        return folder

    def _take_out(self, folder: AlbumFolder, target: AlbumPlan) -> None:
        """All that can go does, even if another program holds one of the files."""
        try:
            try:
                self._tell_of(folder.set_aside(target.aside))
            finally:
                self.outcome.removed += folder.remove(target.removals)
        finally:
            if target.tainted:  # at once, since the export may be stopped before it remakes them
                kinds = archive.ZIP, book.BOOK, gallery.PAGE
                bundles = [path for kind in kinds for path in folder.of_kind(kind)]
                folder.remove([*bundles, *gallery.orphans(folder)])

    def _copies(self, folder: AlbumFolder, target: AlbumPlan, step: Steps) -> None:
        outcome, sources = self.outcome, {}
        make = partial(_make, folder.path, target.album.name, target.options)

        def photos() -> Iterator[_Made]:
            for made in self._imap(make, [job for job in target.jobs if not _duration_of(job)]):
                if recipe := made.recipe:
                    with folder.writing(made.job.name, recipe.text(), recipe.photo) as file:
                        file.write(made.data)
                yield made

        videos = (self._video(folder, target, j, step) for j in target.jobs if _duration_of(j))
        for made in chain(photos(), videos):
            if made.failure:
                outcome.failed.append(made.failure)
            if made.recipe:
                sources[made.job.name] = made.job.item.source if made.job.item else made.job.name
            step(_steps_of(made.job))
        folder.land()
        for entry in folder.blocked:
            outcome.failed.append((sources.pop(entry.path), notices.in_the_way(entry.path)))
        outcome.written += len(sources.keys() & folder.intact.keys())
        # A copy that changed its name goes only now that the new one is there.
        here = {(entry.photo, path) for path, entry in (folder.intact | folder.edited).items()}
        moved = {photo: path for photo, path in target.homes.items() if (photo, path) in here}
        folder.remove(
            path
            for path, entry in folder.intact.items()
            if entry.photo is not None
            and moved.get(entry.photo, path) != path
            and path not in target.spared
        )

    def _video(self, folder: AlbumFolder, target: AlbumPlan, job: CopyJob, step: Steps) -> _Made:
        """As `_make`, but written as it goes. A kill meanwhile loses no copy that is finished."""
        failure, tick = None, partial(step.within, _steps_of(job))
        folder.land()
        for item in _sources(folder.path, job):
            recipe = Recipe.of(item, target.album.name, target.options)
            try:
                with folder.writing(job.name, recipe.text(), recipe.photo) as file:
                    video.write(item, target.options, file, self._threads, tick)
            except Unreadable as error:
                failure = failure or (item.source, error.reason)
            else:
                return _Made(job, recipe=recipe, failure=failure)
        return _Made(job, failure=failure)

    def _bundles(self, folder: AlbumFolder, target: AlbumPlan, step: Steps) -> None:
        album, options, imap = target.album, target.options, self._imap
        wanted = options.gallery or options.zip or options.book
        copies = _presentable(folder, target) if wanted else []
        title = " ".join(filter(None, (album.name, options.batch)))
        slides = gallery.update(folder, title, copies if options.gallery else [], imap, step)
        self.outcome.warnings += archive.update(
            folder, title, copies if options.zip else [], slides, options.zip_limit, step
        )
        pages = [copy for copy in copies if options.book and not Recipe.parse(copy.recipe).duration]
        self.outcome.warnings += book.update(folder, title, pages, imap, step)

    def _tell_of(self, moved: list[Path]) -> None:
        self.outcome.removed += len(moved)
        self.outcome.warnings += [
            Message.tr(
                "{name} may not be shared, but cannot be made again: it was moved to {place}",
                name=path.name,
                place=path.parent,
            )
            for path in moved
        ]


def _duration_of(job: CopyJob) -> float:
    if job.item:
        return job.item.duration
    return Recipe.parse(job.earlier.recipe).duration if job.earlier else 0


def _steps_of(job: CopyJob) -> int:
    return max(math.ceil(_duration_of(job) * _STEPS_A_SECOND), 1)


def _make(folder: Path, album: str, options: Options, job: CopyJob) -> _Made:
    """Runs on a worker. Where the photo fails, an earlier copy that tells too much stands in."""
    failure = None
    for item in _sources(folder, job):
        try:
            data = render(item, album, options)
        except Unreadable as error:
            failure = failure or (item.source, error.reason)
        else:
            return _Made(job, data, Recipe.of(item, album, options), failure)
    return _Made(job, failure=failure)


def _sources(folder: Path, job: CopyJob) -> Iterator[Item]:
    if job.item:
        yield job.item
    if job.earlier:
        copy, recipe = as_item(folder, job.earlier), Recipe.parse(job.earlier.recipe)
        if job.item and (recipe.crop, recipe.shape, recipe.turn) == (None, None, job.item.turn):
            copy = replace(copy, width=job.item.width, height=job.item.height)
            copy = replace(copy, crop=job.item.crop, shape=job.item.shape)
        yield copy


def _presentable(folder: AlbumFolder, target: AlbumPlan) -> list[Entry]:
    """The copies to pack, oldest first: one a photo, the owner's edit if any."""
    natural = natsort_keygen()
    found = {}
    for entry in (folder.intact | folder.edited).values():
        if entry.photo not in target.homes or entry.path in target.spared:
            continue
        if not tells_more(entry, target.options):
            taken = Recipe.parse(entry.recipe).taken
            order = taken is None, taken, natural(os.path.splitext(entry.path))
            found[entry.photo] = order, entry
    return [entry for _, entry in sorted(found.values(), key=lambda pair: pair[0])]
