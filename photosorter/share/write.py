"""Carry out a plan: copies in the worker pool, then each album's gallery and ZIPs."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path

from natsort import natsort_keygen

from photosorter.errors import Cancelled
from photosorter.message import Message
from photosorter.photos.read import Unreadable
from photosorter.share.destination import notices
from photosorter.share.destination.album_folder import Shelf, sweep
from photosorter.share.destination.ledger import Entry, Ledger
from photosorter.share.destination.recipe import Label, Recipe, tells_more
from photosorter.share.formats import archive, gallery
from photosorter.share.formats.gallery import Map
from photosorter.share.formats.render import render
from photosorter.share.options import Item, Options
from photosorter.share.plan import AlbumPlan, Job, Plan, as_item


@dataclass
class Outcome:
    written: int = 0  # copies of photos
    removed: int = 0  # of the plan's removals
    failed: list[tuple[str, str]] = field(default_factory=list)  # source, reason
    warnings: list[str] = field(default_factory=list)  # lines for the owner, beyond the plan's


@dataclass(frozen=True)
class _Made:
    job: Job
    data: bytes = b""
    recipe: Recipe | None = None
    failure: tuple[str, str] | None = None


def write(plan: Plan, ledger: Ledger, imap: Map, progress: Callable[[int, int], None]) -> Outcome:
    """`progress` counts steps: one a copy written, and one a photo for a gallery and for a ZIP."""
    passes = plan.options.gallery + plan.options.zip
    total = sum(len(album.jobs) + passes * len(album.homes) for album in plan.albums)
    outcome, steps = Outcome(), count(1)

    def step() -> None:
        progress(min(next(steps), total), total)

    for folder in filter(None, (album.folder for album in plan.albums)):
        if set(ledger.entries(folder.id)) != set(folder.entries):
            cause = Message.tr("another export has changed it meanwhile; export again")
            raise notices.refusal(plan.destination, cause)
    progress(0, total)
    try:
        if plan.albums:
            plan.destination.mkdir(parents=True, exist_ok=True)
            sweep(plan.destination)
        shelves = [_write_album(plan, album, ledger, imap, step, outcome) for album in plan.albums]
        progress(total, total)
        for shelf in shelves:  # only now, so that a batch cut short goes on in all of its folders
            shelf.finish()
    except OSError as error:
        raise notices.failure(plan.destination, error) from error
    return outcome


def _write_album(
    plan: Plan,
    target: AlbumPlan,
    ledger: Ledger,
    imap: Map,
    step: Callable[[], None],
    outcome: Outcome,
) -> Shelf:
    album, options = target.album, plan.options
    label = Label(album.name, options.batch, finished=False)
    if target.folder:
        shelf = Shelf(target.folder, ledger)
    else:
        shelf = Shelf.create(plan.destination / target.name, album.id, label, ledger)
    try:
        shelf.relabel(target.name, label)
        outcome.removed += shelf.remove(target.removals)
        shelf.disown(
            path for path, entry in shelf.edited.items() if entry.photo not in target.homes
        )
        _write_copies(shelf, target, options, imap, step, outcome)
        copies = _presentable(shelf, target, options) if options.gallery or options.zip else []
        focus = {item.photo: gallery.focus_in_copy(item, options) for item in album.items}
        title = " ".join(filter(None, (album.name, options.batch)))
        slides = gallery.update(shelf, title, copies if options.gallery else [], focus, imap, step)
        outcome.warnings += archive.update(
            shelf, title, copies if options.zip else [], slides, options.zip_limit, step
        )
    except Cancelled:
        shelf.land()
        raise
    finally:
        shelf.abandon()
    return shelf


def _write_copies(
    shelf: Shelf,
    target: AlbumPlan,
    options: Options,
    imap: Map,
    step: Callable[[], None],
    outcome: Outcome,
) -> None:
    sources: dict[str, str] = {}
    made: _Made
    for made in imap(partial(_make, shelf.path, target.album.name, options), target.jobs):
        if made.failure:
            outcome.failed.append(made.failure)
        if made.recipe:
            with shelf.writing(made.job.name, made.recipe.text(), made.recipe.photo) as file:
                file.write(made.data)
            sources[made.job.name] = made.job.item.source if made.job.item else made.job.name
        step()
    shelf.land()
    outcome.written += len(sources) - len(shelf.blocked)
    outcome.failed += [
        (
            sources[entry.path],
            Message.tr("{file} was added or edited during the export, and stays", file=entry.path),
        )
        for entry in shelf.blocked
    ]
    # A copy that changed its name goes only now that the new one is there.
    here = {(entry.photo, path) for path, entry in (shelf.intact | shelf.edited).items()}
    moved = {photo: path for photo, path in target.homes.items() if (photo, path) in here}
    shelf.remove(
        path
        for path, entry in shelf.intact.items()
        if entry.photo is not None and moved.get(entry.photo, path) != path
    )


def _make(folder: Path, album: str, options: Options, job: Job) -> _Made:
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


def _sources(folder: Path, job: Job) -> Iterator[Item]:
    if job.item:
        yield job.item
    if job.earlier:
        copy = as_item(folder, job.earlier)
        uncropped = Recipe.parse(job.earlier.recipe).crop is None
        if job.item and uncropped:
            copy = replace(copy, width=job.item.width, height=job.item.height, crop=job.item.crop)
        yield copy


def _presentable(shelf: Shelf, target: AlbumPlan, options: Options) -> list[Entry]:
    """The copies for the gallery and ZIP, oldest first: one a photo, the owner's edit if any."""
    natural = natsort_keygen()
    found = {}
    for entry in (shelf.intact | shelf.edited).values():
        if entry.photo in target.homes and not tells_more(entry, options):
            taken = Recipe.parse(entry.recipe).taken
            order = taken is None, taken, natural(os.path.splitext(entry.path))
            found[entry.photo] = order, entry
    return [entry for _, entry in sorted(found.values(), key=lambda pair: pair[0])]
