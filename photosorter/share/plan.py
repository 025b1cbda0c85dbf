"""Decide what an export adds, replaces and removes, before anything is written."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from photosorter.errors import PhotoSorterError
from photosorter.message import Message
from photosorter.photos.finding.walk import EXPORT_MARKER
from photosorter.share.album_plan import (
    Action,
    AlbumPlan,
    Change,
    Copy,
    Kept,
    fill_in,
    zip_is_last,
)
from photosorter.share.destination import notices
from photosorter.share.destination.earlier_exports import (
    BESIDE,
    Folder,
    listing,
    marked_folders,
    read_contents,
    strays,
)
from photosorter.share.destination.ledger import Ledger
from photosorter.share.destination.names import Names, legal
from photosorter.share.destination.recipe import Label, Recipe, is_exact, tells_more
from photosorter.share.destination.safeguards import Safeguards
from photosorter.share.formats import archive, book, gallery, render, video
from photosorter.share.options import MAIL_LIMIT, AlbumExport, Item, Options


@dataclass(frozen=True)
class Plan:
    destination: Path
    options: Options
    barred: Mapping[int, str]  # as it was when the plan was made
    albums: list[AlbumPlan] = field(default_factory=list)
    purges: list[AlbumPlan] = field(default_factory=list)  # other folders with barred photos
    strays: list[str] = field(default_factory=list)  # and such ZIPs and books without a folder
    warnings: list[str] = field(default_factory=list)  # lines for the owner

    @property
    def copies(self) -> list[Copy]:
        return [copy for album in self.albums for copy in album.copies]

    @property
    def kept(self) -> list[Kept]:
        """With `copies`, all the photos that the albums' folders will hold."""
        return [kept for album in self.albums for kept in album.kept]

    @property
    def photos(self) -> int:
        return sum(len(album.copies) + len(album.kept) for album in self.albums)

    @property
    def videos(self) -> int:
        """Among the `copies`."""
        return sum(bool(copy.item.duration) for copy in self.copies)

    @property
    def changes(self) -> list[Change]:
        """All that will happen in the destination."""
        loose = [Change(Action.SET_ASIDE, name, notices.TAINTED) for name in self.strays]
        return loose + [each for album in (*self.purges, *self.albums) for each in album.changes]

    @property
    def removals(self) -> list[str]:
        """The files that will leave the destination."""
        return [c.path for c in self.changes if c.action in (Action.REMOVE, Action.SET_ASIDE)]

    @property
    def estimated_bytes(self) -> int:
        """Of all copies, changed or not: what there is to send. ZIPs take as much again."""
        chosen = sum(_estimate(copy.item, self.options) for copy in self.copies)
        return chosen + sum(kept.bytes for kept in self.kept)


def plan(
    destination: Path,
    albums: Sequence[AlbumExport],
    options: Options,
    ledger: Ledger,
    safeguards: Safeguards,
) -> Plan:
    """Without albums, it only takes the barred photos out of the destination."""
    result = Plan(Path(os.path.realpath(destination)), options, safeguards.barred())
    try:
        _refuse_nesting(result.destination)
        known, unknown = marked_folders(result.destination, ledger)
        result.strays.extend(strays(result.destination, known, ledger, result.barred))
        known = _not_being_read(known, albums, safeguards)
        taken = listing(result.destination)
        for album in sorted(albums, key=lambda album: album.id):
            _plan_album(result, album, known, unknown, taken, safeguards)
        updated = [each.folder for each in result.albums]
        result.purges.extend(
            fill_in(_purge_of(folder), safeguards, result.barred)
            for folder in known
            if folder not in updated and _is_tainted(folder, result.barred)
        )
    except OSError as error:
        raise notices.failure(destination, error) from error
    result.warnings.extend(_about_videos(result))
    return result


def _estimate(item: Item, options: Options) -> int:
    return video.estimate(item, options) if item.duration else render.estimate(item, options)


def _about_videos(result: Plan) -> Iterator[Message]:
    options, videos = result.options, [copy for copy in result.copies if copy.item.duration]
    if videos and options.book:
        yield Message.tr("The photo book holds no videos: they are in the album's folder")
    for copy in videos if options.zip and options.zip_limit else ():
        if (size := video.estimate(copy.item, options)) > (options.zip_limit or 0):
            yield Message.tr(
                "{file} will be about {size} MB, which is too large for mail: send it another way",
                file=copy.path,
                size=round(size / 10**6),
            )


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


def _not_being_read(
    known: list[Folder], albums: Sequence[AlbumExport], safeguards: Safeguards
) -> list[Folder]:
    """A folder that photos are being read from holds originals, whoever made it."""
    if not known:
        return known
    parents = {os.path.dirname(item.source) for album in albums for item in album.items}
    real = [Path(os.path.realpath(parent)) for parent in (*parents, *safeguards.libraries)]
    sources = {above for parent in real for above in (parent, *parent.parents)}
    return [folder for folder in known if folder.path not in sources]


def _plan_album(
    result: Plan,
    album: AlbumExport,
    known: Sequence[Folder],
    unknown: Sequence[str],
    taken: list[str],
    safeguards: Safeguards,
) -> None:
    options, title = result.options, _title(album.name, result.options)
    label = Label.of(album.name, options)
    own = [folder for folder in known if _is_for(folder, album.id, label)]
    for folder in (*sorted(own, key=lambda folder: folder.path.name != title), None):
        if not (_may_update(folder, options, safeguards) if folder else album.items):
            continue
        if folder and (folder.label.album, folder.label.batch) == (album.name, options.batch):
            name = folder.path.name  # even if the owner renamed it
        else:
            others = (each for each in taken if not folder or each != folder.path.name)
            name = Names(others).claim(title)
        tainted = bool(folder and _is_tainted(folder, result.barred))
        target = AlbumPlan(album, options, folder, name, label, tainted=tainted)
        fill_in(target, safeguards, result.barred)
        if target.kept and (options.selection or options.batch):
            continue  # that folder holds another selection, which may have been sent
        taken.append(name)
        result.albums.append(target)
        if not folder and name != title:
            result.warnings.extend(_why_elsewhere(title, name, known, unknown, options))
        result.warnings.extend(target.warnings)
        result.warnings.extend(_lookalikes(target, taken, result.strays))
        return


def _title(album: str, options: Options) -> str:
    friend = options.friend and f"for {options.friend}"
    more = options.selection, "originals" * options.originals, friend, options.batch
    return f"{legal(album, 'Album')} {legal(' '.join(filter(None, more)), '')}".rstrip()


def _is_for(folder: Folder, album: int, wanted: Label) -> bool:
    """A batch goes on only in a folder that was cut short: the others were sent."""
    label = folder.label
    return (
        folder.marker.album == album
        and (label.selection, label.friend) == (wanted.selection, wanted.friend)
        and label.originals in (None, wanted.originals)
        and bool(label.batch) == bool(wanted.batch)
        and not (label.batch and label.finished)
    )


def _may_update(folder: Folder, options: Options, safeguards: Safeguards) -> bool:
    """Exact and safe copies are never mixed, and a ZIP that holds a last copy is never remade."""
    copies = (entry for entry in folder.entries if entry.photo is not None)
    if folder.label.originals is None and any(is_exact(e) != options.originals for e in copies):
        return False
    return not options.originals or not zip_is_last(
        folder.path, read_contents(folder.path, folder.entries), safeguards
    )


def _why_elsewhere(
    title: str, name: str, known: Sequence[Folder], unknown: Sequence[str], options: Options
) -> Iterator[Message]:
    if title in unknown:
        yield Message.tr(
            "{other} is an export that this catalogue has no record of: it stays as it is,"
            " and the album goes to {folder}",
            other=title,
            folder=name,
        )
    elif not options.batch and any(folder.path.name == title for folder in known):
        yield Message.tr(
            "{other} holds other copies and stays as it is: these go to {folder}",
            other=title,
            folder=name,
        )


def _lookalikes(target: AlbumPlan, present: list[str], leaving: list[str]) -> Iterator[Message]:
    """A ZIP or book with the folder's name, such as one whose own folder was deleted."""
    own = {entry.path for entry in target.folder.entries} if target.folder else set()
    for suffix, wanted in (".zip", target.options.zip), (".pdf", target.options.book):
        name = target.name + suffix
        if not wanted and name in present and name not in leaving and BESIDE + name not in own:
            yield Message.tr("{file} is not this export's, and may hold other photos", file=name)


def _is_tainted(folder: Folder, barred: Mapping[int, str]) -> bool:
    return any(entry.photo in barred for entry in folder.entries)


def _purge_of(folder: Folder) -> AlbumPlan:
    """An export of no photos, in the form that the folder has: only the barred ones go."""
    label, kinds = folder.label, [entry.kind for entry in folder.entries if entry.photo is None]
    intact = read_contents(folder.path, folder.entries).intact.values()
    copies = [entry for entry in intact if entry.photo is not None]
    options = Options(
        originals=any(map(is_exact, copies)),
        keep_date=any(tells_more(entry, Options(keep_date=False)) for entry in copies),
        numbered=all(Recipe.parse(entry.recipe).numbered for entry in copies),
        zip=archive.ZIP in kinds,
        zip_limit=MAIL_LIMIT if kinds.count(archive.ZIP) > 1 else None,
        gallery=gallery.PAGE in kinds,
        book=book.BOOK in kinds,
        batch=label.batch,
    )
    album = AlbumExport(folder.marker.album, label.album, (), {})
    return AlbumPlan(album, options, folder, folder.path.name, label, tainted=True)
