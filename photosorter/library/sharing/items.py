"""From rows of the table to the items that an export renders."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from math import isnan

from photosorter.library.analysis.subjects import SHAPES
from photosorter.library.core import Library
from photosorter.library.model.local_clock import as_datetime
from photosorter.library.model.sorting import Sorting
from photosorter.library.model.table import PhotoTable, Rows
from photosorter.library.runtime.progress import Phase, Progress
from photosorter.share.options import Item


def items_of(
    table: PhotoTable, rows: Rows, id_of: Callable[[bytes], int] = lambda digest: 0
) -> list[Item]:
    """The table is asked a column at a time: an album may hold tens of thousands."""
    columns = rows, table.sizes(rows), table.taken(rows), table.cropped(rows)
    items = []
    for row, (width, height), seconds, cropped in zip(*(c.tolist() for c in columns), strict=True):
        file, digest = table.file(row), table.digests[row] or b""
        taken = None if isnan(seconds) else as_datetime(seconds)
        facts = id_of(digest), file.path, digest, file.size, width, height, taken
        turn, framings = table.marks_of(digest).turn, table.framings(row)
        items.append(Item(*facts, turn=turn, framings=framings, trimmed=cropped))
    for place in table.durations(rows).nonzero()[0].tolist():
        one = rows[place : place + 1]
        items[place] = replace(
            items[place],
            duration=table.durations(one).item(),
            moment=table.moments(one).item(),
            plays_anywhere=table.plays_anywhere(one).item(),
        )
    return items


def crop_to_subjects(
    library: Library,
    sorting: Sorting,
    rows: Mapping[int, Rows],
    items: dict[int, list[Item]],
    shape: str,
    progress: Progress,
) -> None:
    """Give each album's items their crops."""
    filled = [each.id for each in sorting.albums if sorting.members(each.id).any()]
    finder = library.subjects.finder(sorting, filled)

    def place(job: tuple[int, int]) -> None:
        album, index = job
        box = finder.box(int(rows[album][index]), album, shape)
        items[album][index] = replace(items[album][index], crop=box, shape=SHAPES[shape])

    jobs = [
        (album, index)
        for album, own in items.items()
        for index, item in enumerate(own)
        if not item.duration
    ]
    for done, _ in enumerate(library.pool.imap(place, jobs), 1):
        progress(Phase.FINDING_SUBJECTS, done, len(jobs))
