"""The commands that need only the catalogue: label, album and restore."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

from photosorter.cli.output import Result, counted, progress, shown, skipped_lines
from photosorter.errors import PhotoSorterError
from photosorter.library.answers import labelling
from photosorter.library.answers.editor import Editor
from photosorter.library.answers.named_files import NamedFiles
from photosorter.library.runtime import configuration, recovery
from photosorter.message import Message
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue
from photosorter.store.records import TOP, Album, Trace


@contextmanager
def editing(files: Sequence[Trace] = ()) -> Iterator[tuple[Editor, Catalogue]]:
    """A command that fails leaves no half of its change, such as an album made for it."""
    with (
        closing(recovery.open_catalogue(configuration.catalogue_file())) as catalogue,
        closing(Cache(configuration.cache_folder())) as cache,
    ):
        editor = Editor(NamedFiles(files), catalogue, cache)
        with editor.one_step(Message.tr("Run a command")):
            yield editor, catalogue
        editor.keep_examples()


def label(arguments: Namespace) -> Result:
    left_out = frozenset[str]()
    # A never-share mark reaches everything, since a folder that is left out may come back.
    if not arguments.never_share and any(map(os.path.isdir, arguments.paths)):
        with editing() as (_, catalogue):
            left_out = catalogue.left_out()
    with progress("Reading") as report:
        traces, skipped = labelling.identify(arguments.paths, report, left_out)
    if not traces:
        nothing = f"There are no photos in {', '.join(arguments.paths)}."
        raise PhotoSorterError(" ".join([nothing, *skipped_lines(skipped[:1])]))
    with editing(traces) as (editor, _):
        _label(arguments, editor, range(len(traces)))
    lines = [f"Saved for {counted(len(traces), 'photo')}.", *skipped_lines(skipped)]
    return Result(
        {"photos": len(traces), "skipped": [each._asdict() for each in skipped]}, "\n".join(lines)
    )


def _label(arguments: Namespace, editor: Editor, rows: range) -> None:
    if arguments.album:
        editor.choose(rows, *(editor.add_album(name).id for name in arguments.album))
    elif arguments.also is not None:
        editor.add_album(arguments.also, rows)
    elif arguments.not_in is not None:
        editor.reject(rows, editor.add_album(arguments.not_in).id)
    elif arguments.none:
        editor.in_none(rows)
    elif arguments.clear:
        editor.clear(rows)
    elif arguments.favourite or arguments.not_favourite:
        editor.favourite(rows, arguments.favourite)
    elif arguments.rotate:
        editor.turn(rows, arguments.rotate // 90)
    else:
        editor.never_share(rows, arguments.never_share)


def album(arguments: Namespace) -> Result:
    given = {"name": arguments.rename, "particular": arguments.particular, "kind": arguments.kind}
    change: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if arguments.kind == "auto":
        change["kind"] = ""
    if arguments.kind or arguments.describe is not None:  # the one takes the other's place
        change = {"kind": ""} | change | {"description": arguments.describe or ""}
    with editing() as (editor, catalogue):
        if arguments.inside is not None:
            change["inside"] = existing_album(catalogue, arguments.inside).id
        elif arguments.top:
            change["inside"] = TOP
        if arguments.delete or arguments.rename is not None:
            found = existing_album(catalogue, arguments.name)
        else:
            found = editor.add_album(arguments.name)
        editor.change_album(found.id, lambda old: replace(old, **change, deleted=arguments.delete))
        every = catalogue.albums()
    if arguments.delete:
        return Result({"deleted": found.name}, f"Deleted the album {shown(found.name)}.")
    if change.get("description"):
        from photosorter.cli.searching import get_model  # brings the whole library

        get_model(arguments)
    facts = next(album_facts(each, each.inside, every) for each in every if each.id == found.id)
    return Result(facts, f"Saved the album {album_line(facts)}.")


def existing_album(catalogue: Catalogue, name: str) -> Album:
    if found := catalogue.album(name):
        return found
    names = ", ".join(album.name for album in catalogue.albums())
    raise PhotoSorterError(f"There is no album called “{name}”. The albums are: {names}.")


def album_facts(album: Album, inside: int | None, every: Sequence[Album]) -> dict[str, object]:
    return {
        "name": album.name,
        "inside": next((each.name for each in every if each.id == inside), None),
        "kind": album.kind or "auto",
        "particular": album.particular,
        "description": album.description or None,
    }


def album_line(facts: dict[str, object]) -> str:
    notes = {
        f"inside {facts['inside']}": facts["inside"],
        f"kind: {facts['kind']}": facts["kind"] != "auto",
        "particular": facts["particular"],
        f"“{facts['description']}”": facts["description"],
    }
    said = ", ".join(note for note, applies in notes.items() if applies)
    return shown(f"{facts['name']} ({said})" if said else str(facts["name"]))


def restore(arguments: Namespace) -> Result:
    aside = recovery.restore(configuration.catalogue_file(), empty=arguments.empty)
    done = "Started afresh" if arguments.empty else "Restored the backup"
    if aside is None:
        return Result({"set_aside": None}, f"{done}.")
    return Result({"set_aside": str(aside)}, f"{done}. The old catalogue is kept as {aside}.")
