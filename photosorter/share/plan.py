"""Decide what an export adds, replaces and removes, before anything is written."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from photosorter.errors import PhotoSorterError
from photosorter.message import Message
from photosorter.photos.finding.walk import EXPORT_MARKER
from photosorter.share.destination import notices
from photosorter.share.destination.earlier_exports import (
    Contents,
    Folder,
    listing,
    locate,
    marked_folders,
    survey,
)
from photosorter.share.destination.ledger import Entry, Ledger
from photosorter.share.destination.names import Names, gets_number, legal, suffix_of, tells_date
from photosorter.share.destination.recipe import Recipe, tells_more
from photosorter.share.formats import archive, gallery
from photosorter.share.formats.render import estimate
from photosorter.share.options import AlbumExport, Item, Options


@dataclass(frozen=True, slots=True)
class Copy:
    item: Item
    album: str
    path: str  # from the destination, with "/"
    changed: bool  # whether this export writes it


@dataclass(frozen=True, slots=True)
class Job:
    """A file to write, from the photo or else from an earlier copy of it that tells too much."""

    name: str
    item: Item | None
    earlier: Entry | None = None


@dataclass(frozen=True)
class AlbumPlan:
    album: AlbumExport
    folder: Folder | None  # what an earlier export made
    name: str  # of the folder, after this export
    jobs: list[Job] = field(default_factory=list)
    homes: dict[int, str] = field(default_factory=dict)  # each photo's file, after this export
    removals: list[str] = field(default_factory=list)  # paths as in the ledger


@dataclass(frozen=True)
class Plan:
    destination: Path
    options: Options
    albums: list[AlbumPlan] = field(default_factory=list)
    copies: list[Copy] = field(default_factory=list)
    # Withdrawn photos, and ZIPs and pages no longer asked for. From the destination, with "/".
    removals: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # lines for the owner

    @property
    def estimated_bytes(self) -> int:
        """Of all `copies`, changed or not: what there is to send. ZIPs take as much again."""
        return sum(estimate(copy.item, self.options) for copy in self.copies)


def plan(
    destination: Path, albums: Sequence[AlbumExport], options: Options, ledger: Ledger
) -> Plan:
    result = Plan(Path(os.path.realpath(destination)), options)
    try:
        _refuse_nesting(result.destination)
        _plan_albums(result, albums, ledger)
    except OSError as error:
        raise notices.failure(destination, error) from error
    return result


def _refuse_nesting(destination: Path) -> None:
    for folder in (destination, *destination.parents):
        if os.path.lexists(folder / EXPORT_MARKER):
            raise PhotoSorterError(
                Message.tr(
                    "Cannot export into {folder}: it is an exported album, and whoever gets it"
                    " would get these too. Choose {parent} to update it, or another folder",
                    folder=folder,
                    parent=folder.parent,
                )
            )


def _plan_albums(result: Plan, albums: Sequence[AlbumExport], ledger: Ledger) -> None:
    destination, batch = result.destination, result.options.batch
    known, unknown = marked_folders(destination, ledger)
    if known:  # A folder that photos are being read from holds originals, whoever made it.
        parents = {os.path.dirname(item.source) for album in albums for item in album.items}
        real = [Path(os.path.realpath(parent)) for parent in parents]
        sources = {above for parent in real for above in (parent, *parent.parents)}
        known = [folder for folder in known if folder.path not in sources]
    taken = listing(destination)
    for album in sorted(albums, key=lambda album: album.id):
        title = legal(album.name, "Album") + (f" {legal(batch, 'batch')}" if batch else "")
        folder = _folder_of(album, title, known, batch)
        if not folder and not album.items:
            continue
        if folder and (folder.label.album, folder.label.batch) == (album.name, batch):
            name = folder.path.name  # even if the owner renamed it
        else:
            own = folder.path.name if folder else None
            name = Names(other for other in taken if other != own).claim(title)
            taken.append(name)
        if not folder and title in unknown:
            result.warnings.append(
                Message.tr(
                    "{other} is an export that this catalogue has no record of: it stays as it is,"
                    " and the album goes to {folder}",
                    other=title,
                    folder=name,
                )
            )
        result.albums.append(AlbumPlan(album, folder, name))
        _plan_album(result, result.albums[-1])


def _folder_of(
    album: AlbumExport, title: str, known: Sequence[Folder], batch: str | None
) -> Folder | None:
    """The folder to update. A batch goes on only in one that was cut short: others were sent."""
    fitting = [
        folder
        for folder in known
        if folder.marker.album == album.id
        and bool(folder.label.batch) == bool(batch)
        and not (batch and folder.label.finished)
    ]
    return min(fitting, key=lambda folder: folder.path.name != title, default=None)


def _plan_album(result: Plan, target: AlbumPlan) -> None:
    album, folder, options = target.album, target.folder, result.options
    contents = survey(folder.path, folder.entries) if folder else Contents()
    present = listing(folder.path) if folder else []
    names = Names(present)
    intact, edited = _by_photo(contents.intact.values()), _by_photo(contents.edited.values())
    gone = _by_photo(entry for entry in contents.gone if entry.path not in contents.intact)
    items = {item.photo: item for item in album.items}

    # Photos that had a name choose first, and the order in which they are given plays no part.
    def turn(item: Item) -> tuple[bool, str, str]:
        return item.photo not in gone, item.taken.isoformat() if item.taken else "", item.source

    for item in sorted(items.values(), key=turn):
        earlier = intact.get(item.photo, [])
        wanted = Recipe.of(item, album.name, options).text() if earlier else None
        current = edited.get(item.photo) or [
            entry for entry in earlier if entry.recipe == wanted and _may_keep_name(entry, options)
        ]
        if current:
            name = current[0].path
        else:
            last = next(iter(earlier or gone.get(item.photo, [])), None)
            name = _name(item, last, bool(earlier), names, options)
            telling = next((entry for entry in earlier if tells_more(entry, options)), None)
            target.jobs.append(Job(name, item, telling))
        target.homes[item.photo] = name
        result.copies.append(Copy(item, album.name, f"{target.name}/{name}", not current))
    if not folder:
        return

    for photo, earlier in intact.items():
        if photo in items:
            continue
        if photo in album.withdrawn:
            target.removals.extend(entry.path for entry in earlier)
            continue
        # It stays. But it is made again, from itself, if it tells what is now to be left out.
        entry = min(earlier, key=lambda entry: tells_more(entry, options))
        target.homes[photo] = entry.path
        if tells_more(entry, options):
            target.homes[photo] = _name(as_item(folder.path, entry), entry, True, names, options)
            target.jobs.append(Job(target.homes[photo], None, entry))
    unwanted = {gallery.PAGE: not options.gallery, archive.ZIP: not options.zip}
    target.removals.extend(
        path for path, entry in contents.intact.items() if unwanted.get(entry.recipe.split()[0])
    )
    result.removals.extend(folder.from_destination(path) for path in target.removals)
    for photo, (entry, *_) in edited.items():
        if photo not in album.withdrawn or photo in items:
            target.homes.setdefault(photo, entry.path)
    result.warnings.extend(notices.left_alone(folder, contents, present, target.homes, options))


def as_item(folder: Path, copy: Entry) -> Item:
    """An earlier copy, as the source of a new one. Its size in pixels is not on record."""
    recipe = Recipe.parse(copy.recipe)
    taken = datetime.fromisoformat(recipe.taken) if recipe.taken else None
    return Item(recipe.photo, locate(folder, copy.path), copy.digest, copy.size, 0, 0, taken)


def _by_photo(entries: Iterable[Entry]) -> dict[int, list[Entry]]:
    found: dict[int, list[Entry]] = {}
    for entry in entries:
        if entry.photo is not None:
            found.setdefault(entry.photo, []).append(entry)
    return found


def _may_keep_name(copy: Entry, options: Options) -> bool:
    return options.dated or not tells_date(copy.path)


def _name(item: Item, last: Entry | None, in_place: bool, names: Names, options: Options) -> str:
    """The name that the photo had `last`, as far as the options allow, or else a new one."""
    if (
        last is None
        or not _may_keep_name(last, options)
        or Recipe.parse(last.recipe).numbered != gets_number(item, options)
    ):
        return names.for_copy(item, options)
    stem, suffix = os.path.splitext(last.path)
    wanted = suffix_of(item, options)
    return last.path if in_place and suffix == wanted else names.claim(stem, wanted)
