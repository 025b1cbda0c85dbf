"""The commands that list a folder's photos: scan, sort, ask and similar."""

import os
from argparse import Namespace
from itertools import compress

import numpy as np

from photosorter.cli.opening import opened, with_skipped
from photosorter.cli.output import Result, photos_and_videos, shown
from photosorter.learn.albums.answers import Verdict
from photosorter.learn.likeness import reduce
from photosorter.library.analysis.reading import ReadPhoto
from photosorter.library.model.local_clock import as_datetime
from photosorter.library.sharing.policy import HELD_BACK, Hold, holds_by_album


def scan(arguments: Namespace) -> Result:
    with opened(arguments) as (library, progress):
        new = library.scan(progress)
        photos = int(library.table.shown().sum())
        videos = library.table.count_videos()
        line = f"{photos_and_videos(photos, videos)}, {new:,} newly analysed."
        return with_skipped(library, {"photos": photos, "new": new}, [line])


def sort(arguments: Namespace) -> Result:
    with opened(arguments) as (library, progress):
        sorting, table = library.sort(progress), library.table
        names = [album.name for album in sorting.albums]
        holds, inside = (
            holds_by_album(library, sorting, videos=True),
            sorting.verdicts == Verdict.IN,
        )
        sure = (inside & (holds == Hold.NONE)).tolist()
        held = (inside & np.isin(holds, HELD_BACK)).any(axis=1).tolist()
        unsure = (sorting.verdicts == Verdict.UNSURE).tolist()
        answered, never = sorting.answered.tolist(), sorting.never_share.tolist()
        every, favourite = np.arange(len(never)), sorting.favourite.tolist()
        dates, approximate = table.dates(every).tolist(), table.approximate(every).tolist()
        video = (table.durations(every) > 0).tolist()
        photos, lines = [], []
        for row in sorted(np.flatnonzero(table.readable()).tolist(), key=table.paths.__getitem__):
            path = library.relative(table.paths[row])
            albums, maybe = list(compress(names, sure[row])), list(compress(names, unsure[row]))
            photos.append(
                {"path": path, "albums": albums, "unsure": maybe}
                | {"answered": answered[row], "never_share": never[row], "held_back": held[row]}
                | {"taken": as_datetime(dates[row]).isoformat(timespec="seconds")}
                | {
                    "approximate": approximate[row],
                    "favourite": favourite[row],
                    "video": video[row],
                }
            )
            if not arguments.json:
                where = ", ".join(albums + [f"{name}?" for name in maybe]) or "-"
                notes = " (answered)" * answered[row] + " (never share)" * never[row]
                notes += " (held back)" * held[row]
                lines.append(f"{shown(path)}\t{where}{notes}")
        totals = [f"{album.name} {sorting.members(album.id).sum():,}" for album in sorting.albums]
        totals += [f"unsure {(sorting.unsure & sorting.shown).sum():,}"]
        totals += [f"no album {(sorting.in_none & sorting.shown).sum():,}"]
        lines += [
            f"{shown(album.name)} holds only your answers, since the search model is not at hand."
            for album in sorting.albums
            if album.description and sorting.waiting(album.id).any()
        ]
        return with_skipped(library, {"photos": photos}, [*lines, "; ".join(totals)])


def ask(arguments: Namespace) -> Result:
    with opened(arguments) as (library, progress):
        rows = library.learner.questions(library.sort(progress).albums, arguments.n)
        paths = [library.relative(library.table.paths[row]) for row in rows]
    text = "\n".join(map(shown, paths)) or "There is nothing left to ask."
    return Result({"photos": [{"path": path} for path in paths]}, text)


def similar(arguments: Namespace) -> Result:
    with opened(arguments) as (library, progress):
        library.scan(progress)
        rows, distances = library.likeness.similar(
            os.path.abspath(arguments.photo),
            arguments.n,
            arguments.within,
            arguments.reduce or reduce.DEFAULT,
        )
        paths = [library.relative(library.table.paths[row]) for row in rows]
    found = list(zip(paths, distances.tolist(), strict=True))
    return Result(
        {"photos": [{"path": path, "distance": round(far, 4)} for path, far in found]},
        "\n".join(f"{far:.3f}  {shown(path)}" for path, far in found) or "No photo is like it.",
    )


def probe(arguments: Namespace) -> Result:
    """Decode one file, for a caller who wants to know whether this process survives it."""
    ReadPhoto(arguments.photo).picture()
    return Result({}, "")
