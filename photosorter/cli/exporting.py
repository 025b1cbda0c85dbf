"""The export command."""

import os
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from photosorter.cli.answering import existing_album
from photosorter.cli.opening import opened, with_skipped
from photosorter.cli.output import Result, counted, photos_and_videos, shown
from photosorter.errors import PhotoSorterError
from photosorter.library.choice import Choice, Chosen, choose
from photosorter.library.core import Library
from photosorter.library.export import plan_export, write_export
from photosorter.library.model.sorting import Sorting
from photosorter.library.sharing.friends import friend_named
from photosorter.library.sharing.policy import REASONS
from photosorter.share.album_plan import Action
from photosorter.share.options import MAIL_LIMIT, PRESETS, Options
from photosorter.share.plan import Plan
from photosorter.share.write import Outcome


def export(arguments: Namespace) -> Result:
    _check(arguments)
    with opened(arguments) as (library, progress):
        friend = friend_named(library, arguments.friend) if arguments.friend else None
        albums = arguments.album and tuple(
            existing_album(library.catalogue, name).id for name in arguments.album
        )
        sorting = library.sort(progress)
        usual = replace(friend.choice if friend else Choice(), **_given(albums=albums))
        choice = _choice(arguments, library, usual)
        options = _options(arguments, friend.options if friend else Options())
        chosen = choose(library, sorting, choice, progress)
        plan = plan_export(
            library, sorting, chosen.rows, arguments.destination, choice, options, progress
        )
        outcome = Outcome() if arguments.dry_run else write_export(library, plan, progress)
    failed = dict(outcome.failed)
    copies = [copy for copy in plan.copies if copy.item.source not in failed]
    held_back = {
        library.relative(library.table.paths[row]): REASONS[hold]
        for rows in chosen.held_back.values()
        for row, hold in rows.items()
    }
    warnings, total = plan.warnings + outcome.warnings, len(copies) + len(plan.kept)
    videos = sum(bool(copy.item.duration) for copy in copies)
    lines = [
        *(shown(line) for line in _details(plan, every=arguments.dry_run)),
        f"{photos_and_videos(total, videos)} in {shown(_place(plan))}, "
        f"about {plan.estimated_bytes / 1e6:,.1f} MB.",
        f"{'Would write' if arguments.dry_run else 'Wrote'} {sum(c.changed for c in copies):,} and "
        f"{'remove' if arguments.dry_run else 'removed'} {len(plan.removals):,}.",
        *(f"Held back {shown(path)}: {reason}" for path, reason in held_back.items()),
        *_cautions(sorting, chosen, options),
        *map(shown, warnings),
        *(f"Could not copy {shown(source)}: {reason}" for source, reason in failed.items()),
    ]
    data: dict[str, object] = {
        "files": [
            {"source": library.relative(copy.item.source), "album": copy.album}
            | {"path": copy.path, "changed": copy.changed}
            for copy in copies
        ],
        "kept": [{"path": k.path, "packed": k.packed, "reason": k.reason} for k in plan.kept],
        "changes": [asdict(change) for change in plan.changes],
        "removed": plan.removals,
        "estimated_bytes": plan.estimated_bytes,
        "unsure": chosen.unsure,
        "never_share": chosen.never_share,
        "with_people": chosen.with_people,
        "videos_left_out": chosen.videos,
        "held_back": [{"path": path, "reason": why} for path, why in held_back.items()],
        "warnings": warnings,
        "failed": [{"path": library.relative(p), "reason": why} for p, why in failed.items()],
    }
    return with_skipped(library, data, lines)


def _details(plan: Plan, *, every: bool) -> Iterator[str]:
    """What would surprise the owner, or `every` change."""
    for change in plan.changes:
        if every or change.action is not Action.WRITE:
            yield f"{change.action.capitalize()} {change.path}: {change.reason}"
    for kept in plan.kept:
        yield f"Keep {kept.path}: {kept.reason}"


def _place(plan: Plan) -> str:
    folders = ", ".join(album.name for album in plan.albums)
    return f"{plan.destination} ({folders})" if folders else str(plan.destination)


def _cautions(sorting: Sorting, chosen: Chosen, options: Options) -> Iterator[str]:
    if any(chosen.held_back.values()):
        yield (
            "To send one that is held back, `label` it with --also ALBUM if it is a screenshot or "
            "a document, or else with --may-share."
        )
    if chosen.unsure:
        yield f"Left out {counted(chosen.unsure, 'unsure photo')}."
    if chosen.never_share:
        yield f"Left out {counted(chosen.never_share, 'photo')} marked never to share."
    if chosen.videos:
        yield f"Left out {counted(chosen.videos, 'video')}: videos go only with --videos."
    if chosen.with_people:
        yield f"Left out {counted(chosen.with_people, 'photo')} with people."
    if not any(sorting.members(album.id).any() for album in sorting.albums):
        yield "No album holds a photo yet: give examples with `photosorter label`."
    if options.originals:
        yield "These are exact copies: they keep their location data, and are uncropped."


def _check(arguments: Namespace) -> None:
    exact = arguments.originals or arguments.preset == "originals"
    if exact and (arguments.date is False or arguments.crop not in (None, "none")):
        raise PhotoSorterError("Originals are exact copies: --no-date and --crop cannot apply.")
    if arguments.since and arguments.until and arguments.since > arguments.until:
        raise PhotoSorterError("--since is later than --until.")


def _given(**values: object) -> dict[str, Any]:
    """An option that is not given leaves a friend's usual choice, or else the default."""
    return {name: value for name, value in values.items() if value is not None}


def _options(arguments: Namespace, usual: Options) -> Options:
    if preset := PRESETS.get("originals" if arguments.originals else arguments.preset):
        usual = replace(usual, size=preset.size, originals=preset.originals)
    if arguments.mail is not None:
        limit = MAIL_LIMIT if arguments.mail else None
        usual = replace(usual, zip=usual.zip or arguments.mail, zip_limit=limit)
    same = {
        name: getattr(arguments, name) for name in ("size", "numbered", "zip", "gallery", "book")
    }
    return replace(usual, **_given(keep_date=arguments.date, **same))


def _choice(arguments: Namespace, library: Library, usual: Choice) -> Choice:
    return replace(
        usual,
        rows=arguments.only and tuple(r for path in arguments.only for r in _rows(library, path)),
        since=arguments.since,
        until=arguments.until,
        favourites=arguments.favourites,
        only_new=arguments.new,
        best=arguments.best,
        best_of_bursts=arguments.best_of_bursts,
        exclusive=arguments.exclusive,
        unsure=arguments.unsure,
        videos=arguments.videos,
        crop=None if arguments.crop == "none" else arguments.crop or usual.crop,
        friend=arguments.friend,
        **_given(without_people=arguments.without_people),
    )


def _rows(library: Library, path: str) -> list[int]:
    if not os.path.isdir(path):
        return [library.row(path)]
    rows: list[int] = library.table.under(os.path.abspath(path)).nonzero()[0].tolist()
    if not rows:
        raise PhotoSorterError(f"{path} holds none of the photos in {library.folders[0]}.")
    return rows
