"""What an export does to one album's folder: each file that it writes, removes or lets stay."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from photosorter.message import Message
from photosorter.share.destination import notices
from photosorter.share.destination.earlier_exports import (
    BESIDE,
    Contents,
    Folder,
    from_destination,
    listing,
    locate,
    read_contents,
)
from photosorter.share.destination.ledger import Entry
from photosorter.share.destination.names import Names, gets_number, suffix_of, tells_date
from photosorter.share.destination.recipe import Label, Recipe, tells_more
from photosorter.share.destination.safeguards import Safeguards
from photosorter.share.formats import archive, book, gallery
from photosorter.share.options import AlbumExport, Item, Options


class Action(StrEnum):
    WRITE = "write"
    REMOVE = "remove"
    SET_ASIDE = "set aside"  # moved to `Safeguards.refuge`
    RENAME = "rename"


@dataclass(frozen=True, slots=True)
class Change:
    action: Action
    path: str  # from the destination, with "/"
    reason: str


@dataclass(frozen=True, slots=True)
class Copy:
    item: Item
    album: str
    path: str  # from the destination, with "/"
    changed: bool  # whether this export writes it


@dataclass(frozen=True, slots=True)
class Kept:
    """An earlier copy that stays in the folder, though its photo is not among those chosen."""

    path: str  # from the destination, with "/"
    file: str  # where it is until the export
    bytes: int
    packed: bool  # whether the ZIP, gallery and book hold it too
    reason: str


@dataclass(frozen=True, slots=True)
class CopyJob:
    """A file to write, from the photo or else from an earlier copy of it that tells too much."""

    name: str
    item: Item | None
    earlier: Entry | None = None


@dataclass(frozen=True)
class AlbumPlan:
    """Its bare paths are as in the ledger."""

    album: AlbumExport
    options: Options
    folder: Folder | None  # what an earlier export made
    name: str  # of the folder, after this export
    label: Label
    jobs: list[CopyJob] = field(default_factory=list)
    homes: dict[int, str] = field(default_factory=dict)  # each photo's file, after this export
    removals: list[str] = field(default_factory=list)
    aside: list[str] = field(default_factory=list)
    spared: set[str] = field(default_factory=set)  # last copies, which stay whatever happens
    tainted: bool = False  # its ZIPs, book and page may hold a barred photo
    copies: list[Copy] = field(default_factory=list)
    kept: list[Kept] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def fill_in(target: AlbumPlan, safeguards: Safeguards, barred: Mapping[int, str]) -> AlbumPlan:
    """Work out all that follows from a plan's album, options and folder. Reads only."""
    _Planner(target, safeguards, barred).plan()
    return target


def as_item(folder: Path, copy: Entry) -> Item:
    """An earlier copy, as the source of a new one. Its size in pixels is not on record."""
    recipe = Recipe.parse(copy.recipe)
    source, turn = locate(folder, copy.path), recipe.turn if recipe.original else 0
    item = Item(recipe.photo, source, copy.digest, copy.size, 0, 0, recipe.date, turn=turn)
    return replace(
        item, framings=recipe.framings_left, duration=recipe.duration, moment=recipe.moment
    )


class _Planner:
    def __init__(self, target: AlbumPlan, safeguards: Safeguards, barred: Mapping[int, str]):
        self._target, self._safeguards, self._barred = target, safeguards, barred
        folder, self._options = target.folder, target.options
        self._path = folder.path if folder else Path(target.name)
        self._contents = read_contents(folder.path, folder.entries) if folder else Contents()
        self._present = listing(folder.path) if folder else []
        self._names = Names(self._present)

    def plan(self) -> None:
        target, contents = self._target, self._contents
        intact, edited = _by_photo(contents.intact.values()), _by_photo(contents.edited.values())
        gone = _by_photo(entry for entry in contents.gone if entry.path not in contents.intact)
        items = {item.photo: item for item in target.album.items}
        if target.folder and self._path.name != target.name:
            reason = Message.tr("the album is now called {name}", name=target.album.name)
            target.changes.append(Change(Action.RENAME, self._path.name, reason))

        # Photos that had a name choose first, and the order in which they are given plays no part.
        def order(item: Item) -> tuple[bool, str, str]:
            return item.photo not in gone, item.taken.isoformat() if item.taken else "", item.source

        for item in sorted(items.values(), key=order):
            self._send(item, *(each.get(item.photo, []) for each in (intact, edited, gone)))
        for photo in sorted((intact | edited).keys() - items.keys()):
            earlier, owners = intact.get(photo, []), edited.get(photo, [])
            if photo in self._barred:
                self._expel(earlier, owners, self._barred[photo])
            elif photo in target.album.withdrawn:
                self._withdraw(earlier, owners, target.album.withdrawn[photo])
            else:
                self._let_stay(photo, earlier, owners)
        self._plan_bundles()
        if target.folder:
            left = {p: e for p, e in contents.edited.items() if p not in target.aside}
            ours = [*contents.intact, *contents.edited]
            target.warnings.extend(notices.edited(target.folder, left, target.homes, self._options))
            target.warnings.extend(notices.strangers(target.folder, ours, self._present))

    def _send(
        self, item: Item, intact: list[Entry], edited: list[Entry], gone: list[Entry]
    ) -> None:
        target, options = self._target, self._options
        earlier = self._spare_last(intact, item.digest)
        wanted = Recipe.of(item, target.album.name, options) if earlier else None
        current = edited or [
            entry
            for entry in earlier
            if Recipe.parse(entry.recipe) == wanted and _may_keep_name(entry, options)
        ]
        if current:
            name = current[0].path
        else:
            name = self._name(item, next(iter(earlier or gone), None), bool(earlier))
            telling = next((entry for entry in earlier if tells_more(entry, options)), None)
            reason = _why_again(earlier[0], wanted, telling) if earlier and wanted else _NEW
            self._write(CopyJob(name, item, telling), reason)
        self._house(item.photo, name, earlier)
        target.copies.append(Copy(item, target.album.name, f"{target.name}/{name}", not current))

    def _let_stay(self, photo: int, intact: list[Entry], edited: list[Entry]) -> None:
        """It is made again, from itself, if it tells what is now to be left out."""
        options = self._options
        entry = min(edited or intact, key=lambda e: (tells_more(e, options), -e.mtime_ns))
        name, telling = entry.path, tells_more(entry, options)
        if telling and not edited:
            name = self._name(as_item(self._path, entry), entry, True)
            self._write(CopyJob(name, None, entry), _TOLD_MORE)
        self._house(photo, name, self._spare_last(intact, None if edited else entry.digest))
        self._keep(entry, _EARLIER, packed=not (edited and telling), name=name)

    def _withdraw(self, intact: list[Entry], edited: list[Entry], reason: str) -> None:
        for entry in self._spare_last(intact, None):
            self._remove(entry.path, reason)
        for entry in edited:
            self._keep(entry, _EDITED, packed=False)

    def _expel(self, intact: list[Entry], edited: list[Entry], reason: str) -> None:
        for entry in (*intact, *edited):
            if entry in edited or self._safeguards.is_last(self._path, entry):
                self._set_aside(entry.path, reason)
            else:
                self._remove(entry.path, reason)

    def _plan_bundles(self) -> None:
        """The ZIPs, the gallery and the book follow the copies."""
        target, options, contents = self._target, self._options, self._contents
        if target.tainted:
            for path, entry in (contents.intact | contents.edited).items():
                unique = path in contents.edited or (
                    entry.kind == archive.ZIP
                    and zip_is_last(self._path, contents, self._safeguards)
                )
                if entry.photo is None and unique:
                    self._set_aside(path, notices.TAINTED)
        for kind, wanted, usual in (
            (gallery.PAGE, options.gallery, "".join(gallery.INDEX)),
            (archive.ZIP, options.zip, f"{BESIDE}{target.name}.zip"),
            (book.BOOK, options.book, f"{BESIDE}{target.name}.pdf"),
        ):
            own = [
                p for p, e in contents.intact.items() if e.kind == kind and p not in target.aside
            ]
            if wanted and target.homes:
                for path in own or [usual]:
                    self._note(Action.WRITE, path, _FOLLOWS if own else _ASKED_FOR[kind])
            else:
                for path in own:
                    self._remove(path, _EMPTY if wanted else _UNWANTED)

    def _spare_last(self, copies: list[Entry], but: bytes | None) -> list[Entry]:
        """Those that may go. One with the digest `but` always may: its bytes will stay."""
        others = []
        for entry in copies:
            if entry.digest != but and self._safeguards.is_last(self._path, entry):
                self._target.spared.add(entry.path)
                self._keep(entry, _LAST, packed=False)
            else:
                others.append(entry)
        return others

    def _house(self, photo: int, name: str, earlier: list[Entry]) -> None:
        self._target.homes[photo] = name
        for entry in earlier:
            if entry.path != name:
                self._note(Action.REMOVE, entry.path, Message.tr("{file} replaces it", file=name))

    def _name(self, item: Item, last: Entry | None, in_place: bool) -> str:
        """The name that the photo had `last`, as far as the options allow, or else a new one."""
        if (
            last is None
            or not _may_keep_name(last, self._options)
            or Recipe.parse(last.recipe).numbered != gets_number(item, self._options)
        ):
            return self._names.for_copy(item, self._options)
        stem, suffix = os.path.splitext(last.path)
        wanted = suffix_of(item, self._options)
        return last.path if in_place and suffix == wanted else self._names.claim(stem, wanted)

    def _write(self, job: CopyJob, reason: str) -> None:
        self._target.jobs.append(job)
        self._note(Action.WRITE, job.name, reason)

    def _remove(self, path: str, reason: str) -> None:
        self._target.removals.append(path)
        self._note(Action.REMOVE, path, reason)

    def _set_aside(self, path: str, reason: str) -> None:
        self._target.aside.append(path)
        self._note(Action.SET_ASIDE, path, reason)

    def _keep(self, entry: Entry, reason: str, *, packed: bool, name: str | None = None) -> None:
        path, file = f"{self._target.name}/{name or entry.path}", locate(self._path, entry.path)
        self._target.kept.append(Kept(path, file, entry.size, packed, reason))

    def _note(self, action: Action, path: str, reason: str) -> None:
        folder = self._target.name if action is Action.WRITE else self._path.name
        self._target.changes.append(Change(action, from_destination(folder, path), reason))


def zip_is_last(folder: Path, contents: Contents, safeguards: Safeguards) -> bool:
    """Whether an exact copy that has left the folder may now be in its ZIP and nowhere else."""
    here = {entry.digest for entry in contents.intact.values()}
    zipped = any(entry.kind == archive.ZIP for entry in contents.intact.values())
    return zipped and any(
        entry.photo is not None and entry.digest not in here and safeguards.is_last(folder, entry)
        for entry in contents.gone
    )


def _by_photo(entries: Iterable[Entry]) -> dict[int, list[Entry]]:
    found: dict[int, list[Entry]] = {}
    for entry in entries:
        if entry.photo is not None:
            found.setdefault(entry.photo, []).append(entry)
    return found


def _may_keep_name(copy: Entry, options: Options) -> bool:
    return options.dated or not tells_date(copy.path)


def _why_again(earlier: Entry, wanted: Recipe, telling: Entry | None) -> str:
    if telling:
        return _TOLD_MORE
    if Recipe.parse(earlier.recipe).source != wanted.source:
        return Message.tr("the photo has changed")
    return Message.tr("its size, crop, name or details have changed")


_NEW = Message.tr("not in the folder yet")
_TOLD_MORE = Message.tr("the earlier copy tells a date or name that is now left out")
_EARLIER = Message.tr("exported earlier, and not known to have left the album")
_EDITED = Message.tr("edited by you, though it has left the album")
_LAST = Message.tr("an exact copy whose original is not at hand")
_FOLLOWS = Message.tr("brought up to date with the copies")
_UNWANTED = Message.tr("no longer asked for")
_EMPTY = Message.tr("no photo is left in it")
_ASKED_FOR = {
    gallery.PAGE: Message.tr("the gallery, with its small pictures in a folder"),
    archive.ZIP: Message.tr("the ZIP, in numbered parts if it has to be split"),
    book.BOOK: Message.tr("the photo book, in numbered parts if it has to be split"),
}
