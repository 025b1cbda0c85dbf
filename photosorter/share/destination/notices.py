"""What the owner is told of an export: why it cannot go on, and which files it leaves alone."""

import os
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path

from photosorter.errors import PhotoSorterError
from photosorter.message import Message
from photosorter.share.destination.earlier_exports import Folder, from_destination
from photosorter.share.destination.ledger import Entry
from photosorter.share.destination.recipe import tells_more
from photosorter.share.options import Options

TAINTED = Message.tr("may hold a photo that is never to be shared")


def refusal(destination: Path, cause: str) -> PhotoSorterError:
    return PhotoSorterError(
        Message.tr("Cannot export to {folder}: {cause}", folder=destination, cause=cause)
    )


def failure(destination: Path, error: OSError) -> PhotoSorterError:
    """In the system's own words."""
    cause = error.strerror.lower() if error.strerror else str(error)
    name = os.path.basename(error.filename2 or error.filename or "")
    if name and name != destination.name and not name.startswith("."):
        cause += f" ({name})"
    return refusal(destination, cause)


def in_the_way(file: str) -> Message:
    return Message.tr("{file} was added or edited during the export, and stays", file=file)


def edited(
    folder: Folder, files: Mapping[str, Entry], staying: Container[int], options: Options
) -> Iterator[Message]:
    """The owner's edits. `staying` holds photos."""
    for path, entry in files.items():
        file = from_destination(folder.path.name, path)
        if entry.photo is not None and entry.photo not in staying:
            yield Message.tr(
                "{file} was edited, so it stays as it is, though it no longer belongs in the album",
                file=file,
            )
        elif entry.photo is not None and tells_more(entry, options):
            yield Message.tr(
                "{file} was edited, so it stays as it is, and may hold the location, date or name"
                " that other copies now leave out",
                file=file,
            )
        else:
            yield Message.tr("{file} was edited, so it stays as it is", file=file)


def strangers(folder: Folder, found: Iterable[str], present: Iterable[str]) -> Iterator[Message]:
    """The owner's own files, among the names `present`. Ours were `found` there."""
    ours = {entry.path.partition("/")[0] for entry in folder.entries if "/" in entry.path}
    ours.update(found)
    if others := sorted(name for name in present if name not in ours and name[0] != "."):
        files = others[0]
        if others[1:]:
            files = Message.tr("{file} and {count} more", file=files, count=f"{len(others) - 1:,}")
        yield Message.tr(
            "{folder} also holds {files}, which the export leaves alone",
            folder=folder.path.name,
            files=files,
        )
