"""The commands that bring sorting in and take it out: import and tag."""

import os
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from photosorter.cli.answering import editing
from photosorter.cli.output import Result, counted, phases, progress, shown, skipped_lines
from photosorter.errors import PhotoSorterError
from photosorter.library.answers import labelling
from photosorter.library.exchange import importing
from photosorter.library.exchange.importing import Source
from photosorter.library.runtime import configuration, recovery
from photosorter.library.runtime.pool import Pool
from photosorter.photos.finding.walk import Skipped
from photosorter.store.album_rows import folded
from photosorter.store.cache import Cache


def import_(arguments: Namespace) -> Result:
    with (
        closing(recovery.open_catalogue(configuration.catalogue_file())) as catalogue,
        closing(Cache(configuration.cache_folder())) as cache,
        closing(Pool(configuration.Preferences.load().workers)) as pool,
        phases() as report,
    ):
        ((root, listing),) = importing.listings(
            [arguments.folder], catalogue.left_out(), report
        ).items()
        folders = importing.folders_in(root, listing)
        chosen = [_folder(root, folders, name) for name in arguments.subfolder]
        to_read = [listing] if arguments.keyword or not chosen else []
        keywords, skipped = importing.keywords_in(to_read, catalogue, cache, pool, report)
    chosen += [_keyword(root, keywords, name) for name in arguments.keyword]
    if chosen:
        result, unread = _bring_in(chosen)
        skipped += unread
    else:
        result = _listed(root, [each for each in folders if each.folder != root], keywords)
    left = [(_relative(root, path), why) for path, why in sorted({*listing.skipped, *skipped})]
    return Result(
        result.data | {"skipped": [{"path": path, "reason": why} for path, why in left]},
        "\n".join([result.text, *skipped_lines(left)]),
    )


def _folder(root: str, folders: Sequence[Source], name: str) -> Source:
    """Named from the root, or as the shell completes it."""
    by_path = {folded(each.folder): each for each in folders} | {e.folder: e for e in folders}
    for path in map(os.path.abspath, (os.path.join(root, name), name)):
        if found := by_path.get(path) or by_path.get(folded(path)):
            return found
    raise PhotoSorterError(f"{root} has no folder “{name}” with photos in it.")


def _keyword(root: str, keywords: Sequence[Source], name: str) -> Source:
    for each in keywords:
        if folded(each.name) == folded(name):
            return each
    raise PhotoSorterError(f"No photo in {root} has the keyword “{name}”.")


def _bring_in(chosen: Sequence[Source]) -> tuple[Result, list[Skipped]]:
    files = list(dict.fromkeys(path for each in chosen for path in each.files))
    with progress("Reading") as report:
        traces, skipped = labelling.traces_of(files, report)
    rows = {trace.path: row for row, trace in enumerate(traces)}
    wanted = [(each.name, [rows[path] for path in each.files if path in rows]) for each in chosen]
    with editing(traces) as (editor, _):
        imported = editor.import_albums(wanted)
    lines = []
    for name, (photos, refused) in imported.items():
        lines.append(f"Put {counted(photos, 'photo')} in {shown(name)}.")
        if refused:
            lines.append(f"Left out {counted(refused, 'photo')} that you said do not belong there.")
    albums = [{"name": name, **counts._asdict()} for name, counts in imported.items()]
    return Result({"albums": albums}, "\n".join(lines)), skipped


def _listed(root: str, folders: Sequence[Source], keywords: Sequence[Source]) -> Result:
    found = {
        "folder": {_relative(root, each.folder): len(each.files) for each in folders},
        "keyword": {each.name: len(each.files) for each in keywords},
    }
    lines = [
        f"--{kind} {shown(name)}\t{counted(count, 'photo')}"
        for kind, counts in found.items()
        for name, count in counts.items()
    ]
    data: dict[str, object] = {
        f"{kind}s": [{"name": name, "photos": count} for name, count in counts.items()]
        for kind, counts in found.items()
    }
    return Result(data, "\n".join(lines) or "There are no subfolders or keywords to import.")


def _relative(root: str, path: str) -> str:
    return Path(os.path.relpath(path, root)).as_posix()


def tag(arguments: Namespace) -> Result:
    from photosorter.cli.opening import opened, with_skipped
    from photosorter.library.exchange.tagging import plan_tags, write_tags

    with opened(arguments) as (library, report):
        done = plan_tags(library, library.sort(report), report)
        if not arguments.dry_run:
            done = write_tags(library, done, report)
        lines, sidecars = [], []
        for each in done.changes:
            path = library.relative(each.sidecar)
            stars = {True: ["+5 stars"], False: ["-5 stars"], None: []}[each.favourite]
            words = [*(f"+{word}" for word in each.added), *(f"-{word}" for word in each.removed)]
            lines.append(f"{shown(path)}\t{shown(', '.join(words + stars))}")
            facts = {"added": each.added, "removed": each.removed, "favourite": each.favourite}
            sidecars.append({"path": path, "new": each.is_new, **facts})
        failed = [{"path": library.relative(path), "reason": why} for path, why in done.failed]
        count = counted(len(sidecars), "sidecar")
        lines = [*lines, f"Would write {count}."] if arguments.dry_run else [f"Wrote {count}."]
        lines += [f"Left {shown(each['path'])} alone: {shown(each['reason'])}" for each in failed]
        return with_skipped(library, {"sidecars": sidecars, "failed": failed}, lines)
