"""What earlier exports left in a destination, and what has happened to it since. Reads only."""

import os
import re
import stat
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from io import FileIO
from pathlib import Path

from photosorter.held_files import is_held, patiently
from photosorter.photos.finding.walk import EXPORT_MARKER
from photosorter.photos.read import Unreadable, digest_open, read
from photosorter.share.destination.ledger import Entry, Ledger
from photosorter.share.destination.recipe import Label

BESIDE = "../"  # starts the path of a ZIP or a book
ID_BYTES = 16


@dataclass(frozen=True)
class Folder:
    """An album's folder that the ledger knows."""

    path: Path
    id: str
    marker: Entry
    entries: Sequence[Entry]

    @property
    def label(self) -> Label:
        return Label.parse(self.marker.recipe)


@dataclass(frozen=True)
class Contents:
    """A folder's files on record, by path, each with the digest, size and time that it has now."""

    intact: dict[str, Entry] = field(default_factory=dict)
    edited: dict[str, Entry] = field(default_factory=dict)  # the owner's, from now on
    gone: list[Entry] = field(default_factory=list)  # deleted, replaced, or never put in place


def marked_folders(destination: Path, ledger: Ledger) -> tuple[list[Folder], list[str]]:
    """The album folders directly in `destination`, and the names of those not on record."""
    known, unknown = [], []
    for name in sorted(listing(destination)):
        path = destination / name
        if name.startswith(".") or path.is_symlink() or not (folder_id := patiently(_id_of, path)):
            continue
        entries = ledger.entries(folder_id)
        if marker := next((entry for entry in entries if entry.path == EXPORT_MARKER), None):
            known.append(Folder(path, folder_id, marker, entries))
        else:
            unknown.append(name)
    return known, unknown


def strays(
    destination: Path, known: Sequence[Folder], ledger: Ledger, photos: Collection[int]
) -> list[str]:
    """The ZIPs and books that may hold these photos, and whose folders are no longer there."""
    here, found = {folder.id for folder in known}, set()
    for folder_id, entry in ledger.beside(photos):
        name = entry.path.removeprefix(BESIDE)
        if folder_id not in here and read_contents(destination, [replace(entry, path=name)]).intact:
            found.add(name)
    return sorted(found)


def read_contents(folder: Path, entries: Sequence[Entry]) -> Contents:
    versions: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.path != EXPORT_MARKER:
            versions.setdefault(entry.path, []).append(entry)
    contents = Contents()
    for path, recorded in versions.items():
        found = look_up(folder, recorded)
        if found and any(entry.digest == found.digest for entry in recorded):
            contents.intact[path] = found
            contents.gone.extend(entry for entry in recorded if entry.digest != found.digest)
        elif found:
            contents.edited[path] = found
        else:
            contents.gone.extend(recorded)
    return contents


def look_up(folder: Path, versions: Sequence[Entry]) -> Entry | None:
    """What is now at the path of these versions, or None if that is not a plain file."""
    relative = versions[0].path
    path = locate(folder, relative)
    if "/" in relative.removeprefix(BESIDE) and os.path.islink(os.path.dirname(path)):
        return None
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    same = [e for e in versions if (e.size, e.mtime_ns) == (status.st_size, status.st_mtime_ns)]
    if len(same) == 1:
        return same[0]
    digest = digest_of(path)
    entry = next((entry for entry in versions if entry.digest == digest), versions[0])
    return replace(entry, digest=digest, size=status.st_size, mtime_ns=status.st_mtime_ns)


def locate(folder: Path, relative: str) -> str:
    """The full path of an entry."""
    if relative.startswith(BESIDE):
        return os.path.join(folder.parent, relative.removeprefix(BESIDE))
    return f"{folder}{os.sep}{relative}"


def from_destination(folder: str, relative: str) -> str:
    """An entry's path, as seen from the folder that holds the albums."""
    return relative.removeprefix(BESIDE) if relative.startswith(BESIDE) else f"{folder}/{relative}"


def digest_of(path: str | Path) -> bytes:
    """As for a photo, but of any size: a ZIP can be far over the limit for photos."""
    with patiently(FileIO, path) as file:
        return digest_open(file)


def listing(folder: Path) -> list[str]:
    """Spelt as they were written, though some drives list a letter and its accent apart."""
    names = os.listdir(folder) if folder.exists() else []
    return [name if name.isascii() else _as_written(folder, name) for name in names]


def _as_written(folder: Path, name: str) -> str:
    composed = unicodedata.normalize("NFC", name)
    with suppress(OSError):
        if composed != name and os.path.samefile(folder / name, folder / composed):
            return composed
    return name


def _id_of(folder: Path) -> str | None:
    marker = str(folder / EXPORT_MARKER)
    try:
        text = read(marker, first=2 * ID_BYTES)
    except Unreadable as error:
        cause = error.__cause__
        if isinstance(cause, OSError) and is_held(cause) and os.path.isfile(marker):
            raise cause from None  # or the folder would be passed over, with its barred photos
        return None
    return text.decode() if re.fullmatch(rb"[0-9a-f]+", text) else None
