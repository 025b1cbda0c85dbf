"""What the owner is told of an export: why it cannot go on, and which files it leaves alone."""

import os
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from photosorter.errors import PhotoSorterError
from photosorter.message import Message
from photosorter.share.destination.earlier_exports import Contents, Folder
from photosorter.share.destination.recipe import tells_more
from photosorter.share.options import Options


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


def left_alone(
    folder: Folder,
    contents: Contents,
    present: Iterable[str],
    staying: Container[int],
    options: Options,
) -> Iterator[Message]:
    """The owner's edits and own files, among the names `present`. `staying` holds photos."""
    for path, entry in contents.edited.items():
        file = folder.from_destination(path)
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
    ours = {entry.path.partition("/")[0] for entry in folder.entries if "/" in entry.path}
    ours.update(contents.intact, contents.edited)
    if others := sorted(name for name in present if name not in ours and name[0] != "."):
        files = others[0]
        if others[1:]:
            files = Message.tr("{file} and {count} more", file=files, count=f"{len(others) - 1:,}")
        yield Message.tr(
            "{folder} also holds {files}, which the export leaves alone",
            folder=folder.path.name,
            files=files,
        )
