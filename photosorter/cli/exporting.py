"""The export command."""

import os
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

from photosorter.cli.opening import opened, with_skipped
from photosorter.cli.output import Result, counted, shown
from photosorter.errors import PhotoSorterError
from photosorter.library.choice import Choice, Chosen, choose
from photosorter.library.core import Library
from photosorter.library.export import plan_export, write_export
from photosorter.library.model.sorting import Sorting
from photosorter.share.options import MAIL_LIMIT, PRESETS, Options
from photosorter.share.write import Outcome


def export(arguments: Namespace) -> Result:
    options = _options(arguments)
    with opened(arguments) as (library, progress):
        albums = arguments.album and tuple(_album(library, name) for name in arguments.album)
        sorting = library.sort(progress)
        choice = replace(_choice(arguments, library), albums=albums)
        chosen = choose(library, sorting, choice)
        plan = plan_export(
            library, sorting, chosen.rows, arguments.destination, choice, options, progress
        )
        outcome = Outcome() if arguments.dry_run else write_export(library, plan, progress)
    failed = dict(outcome.failed)
    copies = [copy for copy in plan.copies if copy.item.source not in failed]
    files = [
        {"source": library.relative(copy.item.source), "album": copy.album}
        | {"path": copy.path, "changed": copy.changed}
        for copy in copies
    ]
    warnings = plan.warnings + outcome.warnings
    verb = "Would write" if arguments.dry_run else "Wrote"
    lines = [
        f"{counted(len(copies), 'photo')} in {plan.destination}, "
        f"about {plan.estimated_bytes / 1e6:,.1f} MB.",
        f"{verb} {sum(copy.changed for copy in copies):,} and "
        f"{'remove' if arguments.dry_run else 'removed'} {len(plan.removals):,}.",
        *_cautions(sorting, chosen, options),
        *map(shown, warnings),
        *(f"Could not copy {shown(source)}: {reason}" for source, reason in failed.items()),
    ]
    data: dict[str, object] = {
        "files": files,
        "removed": plan.removals,
        "estimated_bytes": plan.estimated_bytes,
        "unsure": chosen.unsure,
        "never_share": chosen.never_share,
        "warnings": warnings,
        "failed": [{"path": library.relative(p), "reason": why} for p, why in failed.items()],
    }
    return with_skipped(library, data, lines)


def _cautions(sorting: Sorting, chosen: Chosen, options: Options) -> Iterator[str]:
    if chosen.unsure:
        yield f"Left out {counted(chosen.unsure, 'unsure photo')}."
    if chosen.never_share:
        yield f"Left out {counted(chosen.never_share, 'photo')} marked never to share."
    if not any(sorting.examples(album.id).any() for album in sorting.albums):
        yield "No album has an example yet: give some with `photosorter label`."
    if options.originals:
        yield "These are exact copies: they keep their location data."


def _album(library: Library, name: str) -> int:
    if album := library.catalogue.album(name):
        return album.id
    names = ", ".join(album.name for album in library.catalogue.albums())
    raise PhotoSorterError(f"There is no album “{name}”. The albums are: {names}.")


def _options(arguments: Namespace) -> Options:
    preset = PRESETS["originals" if arguments.originals else arguments.preset]
    if preset.originals and (arguments.no_date or arguments.crop):
        raise PhotoSorterError("Originals are exact copies: --no-date and --crop cannot apply.")
    return replace(
        preset,
        size=arguments.size or preset.size,
        keep_date=not arguments.no_date,
        numbered=arguments.numbered,
        zip=arguments.zip or arguments.mail,
        zip_limit=MAIL_LIMIT if arguments.mail else None,
        gallery=arguments.gallery,
    )


def _choice(arguments: Namespace, library: Library) -> Choice:
    if arguments.since and arguments.until and arguments.since > arguments.until:
        raise PhotoSorterError("--since is later than --until.")
    return Choice(
        rows=arguments.only and tuple(r for path in arguments.only for r in _rows(library, path)),
        since=arguments.since,
        until=arguments.until,
        only_new=arguments.new,
        best=arguments.best,
        best_of_bursts=arguments.best_of_bursts,
        exclusive=arguments.exclusive,
        unsure=arguments.unsure,
        crop=arguments.crop,
    )


def _rows(library: Library, path: str) -> list[int]:
    if not os.path.isdir(path):
        return [library.row(path)]
    rows: list[int] = library.table.under(os.path.abspath(path)).nonzero()[0].tolist()
    if not rows:
        raise PhotoSorterError(f"{path} holds none of the photos in {library.folders[0]}.")
    return rows
