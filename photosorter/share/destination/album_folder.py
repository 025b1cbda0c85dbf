"""Every change to an album's folder, in an order that survives a kill at any moment.

A file is written under a hidden temporary name, put on record, and only then renamed into place.
It leaves the record only after it has left the disk. So no file is ever half there, and none of
ours is ever taken for the owner's. A copy stays on record until the ZIPs, books and pages that
held it are made again, so the record always tells which photos those may hold.
"""

import os
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, Self

from photosorter.held_files import for_all, patiently
from photosorter.message import Message
from photosorter.photos.finding.walk import EXPORT_MARKER
from photosorter.photos.read import digest
from photosorter.share.destination.earlier_exports import (
    BESIDE,
    ID_BYTES,
    Folder,
    digest_of,
    listing,
    locate,
    look_up,
    read_contents,
)
from photosorter.share.destination.ledger import Entry, Ledger
from photosorter.share.destination.names import Names, clash_key
from photosorter.share.destination.notices import refusal
from photosorter.share.destination.recipe import Label
from photosorter.share.destination.safeguards import Safeguards, set_aside

_TEMPORARY = re.compile(r"\.photosorter-[0-9a-f]{16}\.part")
# Files put on record at once: more saves commits, fewer loses less work to a kill.
_GROUP = 16


def sweep(folder: Path) -> None:
    """Remove the temporary files, and folders not yet named, of an export that was cut short."""
    for name in filter(_TEMPORARY.fullmatch, os.listdir(folder)):
        path = folder / name
        with suppress(OSError):  # one that is held must not stop an export; the next tries again
            if path.is_dir() and not path.is_symlink():
                patiently((path / EXPORT_MARKER).unlink, missing_ok=True)
                patiently(path.rmdir)
            else:
                patiently(path.unlink)


def _temporary(folder: Path) -> Path:
    return folder / f".photosorter-{secrets.token_hex(8)}.part"


def _untimed(entry: Entry) -> Entry:
    """An entry that only the file's bytes can match."""
    return replace(entry, mtime_ns=-1)


def _flush(path: Path) -> None:
    with patiently(open, path, "r+b") as file:
        os.fsync(file.fileno())


class AlbumFolder:
    """An album's folder, open for changes. It replaces and removes only our unedited files."""

    def __init__(self, folder: Folder, ledger: Ledger, safeguards: Safeguards) -> None:
        self.path, self._safeguards = folder.path, safeguards
        self._id, self._marker, self._ledger = folder.id, folder.marker, ledger
        self._recorded = folder.entries
        self._staged: list[tuple[Path, Entry]] = []
        self.blocked: list[Entry] = []  # not put in place, as the owner's file was there by then
        sweep(self.path)
        contents = read_contents(self.path, folder.entries)
        self.intact, self.edited, self._gone = contents.intact, contents.edited, contents.gone
        # A folder that was copied here has new times: noting them saves hashing it every time.
        self._record(set(self.intact.values()).difference(folder.entries))

    @classmethod
    def create(
        cls, path: Path, album: int, label: Label, ledger: Ledger, safeguards: Safeguards
    ) -> Self:
        """A new folder, which has its marker from the moment that it has its name."""
        folder_id = secrets.token_hex(ID_BYTES)
        text = f"{folder_id}\n".encode()
        marker = Entry(EXPORT_MARKER, album, None, label.text(), digest(text), len(text), 0)
        unnamed = _temporary(path.parent)
        unnamed.mkdir()
        (unnamed / EXPORT_MARKER).write_bytes(text)
        _flush(unnamed / EXPORT_MARKER)
        ledger.record(folder_id, [marker])
        _rename_folder(unnamed, path)
        return cls(Folder(path, folder_id, marker, [marker]), ledger, safeguards)

    def finish(self, label: Label) -> None:
        """Forget the files that have gone, and remove the folder if it holds nothing."""
        here = {(entry.path, entry.digest) for entry in self.intact.values()}
        self._forget(entry for entry in self._gone if (entry.path, entry.digest) not in here)
        self.relabel(self.path.name, label)
        if os.listdir(self.path) == [EXPORT_MARKER] and not self.intact:
            patiently(self.path.rename, _temporary(self.path.parent))
            sweep(self.path.parent)
            self._forget([self._marker])

    def relabel(self, name: str, label: Label) -> None:
        if name != self.path.name:
            self.path = _rename_folder(self.path, self.path.with_name(name))
        if label.text() != self._marker.recipe:
            self._marker = replace(self._marker, recipe=label.text())
            self._record([self._marker])

    def of_kind(self, kind: str) -> dict[str, Entry]:
        """The intact ZIPs, books, pages or tiles."""
        return {path: entry for path, entry in self.intact.items() if entry.kind == kind}

    def names(self, kind: str, where: str = "") -> Names:
        """Names in the folder, or `BESIDE` it, that are free or are our own files of a kind."""
        own = self.of_kind(kind)
        present = listing(self.path.parent if where == BESIDE else self.path)
        return Names(name for name in present if where + name not in own)

    @contextmanager
    def writing(self, path: str, recipe: str, photo: int | None = None) -> Iterator[BinaryIO]:
        """A file to fill. It is in place by the next `land`."""
        temporary = _temporary(self.path)
        with open(temporary, "xb") as file:
            yield file
        status = temporary.stat()
        written = digest_of(temporary), status.st_size, status.st_mtime_ns
        self._staged.append((temporary, Entry(path, self._marker.album, photo, recipe, *written)))
        if len(self._staged) >= _GROUP:
            self.land()

    def land(self) -> None:
        """Put the files written so far on record and in place, unless they were barred since."""
        copies = any(entry.photo is not None for _, entry in self._staged)
        barred = self._safeguards.barred() if copies else {}
        staged = []
        while self._staged:
            temporary, entry = self._staged.pop(0)
            if entry.photo in barred:
                patiently(temporary.unlink)
            else:
                _flush(temporary)
                staged.append((temporary, entry))
        self._record(entry for _, entry in staged)
        void = []
        for temporary, entry in staged:
            target, earlier = locate(self.path, entry.path), self.intact.get(entry.path)
            if not earlier and os.path.lexists(target):  # it may be ours, spelt in another case
                self.remove(
                    path for path in self.intact if clash_key(path) == clash_key(entry.path)
                )
            if os.path.lexists(target) and not (earlier and self._unedited(earlier)):
                patiently(temporary.unlink)
                self.blocked.append(entry)
                if earlier:
                    self._record([_untimed(earlier)])
                if not earlier or earlier.digest != entry.digest:
                    void.append(entry)
                continue
            patiently(os.replace, temporary, target)
            self.intact[entry.path] = entry
            if earlier and earlier.digest != entry.digest:
                void.append(earlier)
        self._forget(void)

    def remove(self, paths: Iterable[str]) -> int:
        """Delete those of the files that are ours and unedited, and say how many that was."""
        entries = [self.intact.pop(path) for path in list(paths) if path in self.intact]
        gone = len(self._gone)

        def delete(entry: Entry) -> None:
            if self._unedited(entry):
                patiently(os.unlink, locate(self.path, entry.path))
                self._gone.append(entry)
            else:
                self._record([_untimed(entry)])

        for_all(delete, entries)
        return len(self._gone) - gone

    def set_aside(self, paths: Iterable[str]) -> list[Path]:
        """Move files that may not stay, and cannot be made again, out of the destination."""
        moved = []

        def move(path: str) -> None:
            if self.intact.pop(path, None) or self.edited.pop(path, None):
                moved.append(set_aside(locate(self.path, path), self._safeguards.refuge))
                self._gone += [entry for entry in self._recorded if entry.path == path]

        for_all(move, paths)
        return moved

    def abandon(self) -> None:
        """After a failure: give back the space of whatever was not put in place."""
        with suppress(OSError):
            sweep(self.path)

    def _unedited(self, entry: Entry) -> bool:
        """By its bytes, unlike a survey: some editors keep a file's size and time."""
        found = look_up(self.path, [_untimed(entry)])
        return found is not None and found.digest == entry.digest

    def _record(self, entries: Iterable[Entry]) -> None:
        if listed := list(entries):
            self._ledger.record(self._id, listed)

    def _forget(self, entries: Iterable[Entry]) -> None:
        if listed := list(entries):
            self._ledger.forget(self._id, listed)


def _rename_folder(folder: Path, target: Path) -> Path:
    # Only letter case changes, on a drive that ignores it. Some would take that for no change.
    if target.exists() and target.samefile(folder):
        folder = patiently(folder.rename, folder.with_name(f"renaming {secrets.token_hex(4)}"))
    if os.path.lexists(target):
        raise refusal(
            target.parent,
            Message.tr("{name} has appeared there meanwhile; export again", name=target.name),
        )
    return patiently(folder.rename, target)
