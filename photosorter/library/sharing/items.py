"""From rows of the table to the items that an export renders."""

from collections.abc import Mapping
from dataclasses import replace
from math import isnan

from photosorter.library.analysis.subjects import SHAPES
from photosorter.library.core import Library
from photosorter.library.model.local_clock import as_datetime
from photosorter.library.model.sorting import Sorting
from photosorter.library.model.table import PhotoTable, Rows
from photosorter.library.runtime.progress import Progress, Stage
from photosorter.share.options import Item


def item_of(table: PhotoTable, row: int) -> Item:
    """Without its photo's id."""
    file, seconds, turn = table.file(row), table.taken([row])[0], table.marks(row).turn
    taken = None if isnan(seconds) else as_datetime(seconds)
    digest = table.digests[row] or b""
    item = Item(0, file.path, digest, file.size, *table.size(row), taken, turn=turn)
    framings, cropped = table.framings(row), bool(table.cropped([row])[0])
    return replace(item, framings=framings, trimmed=cropped) if framings or cropped else item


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

    jobs = [(album, index) for album, own in rows.items() for index in range(len(own))]
    for done, _ in enumerate(library.pool.imap(place, jobs), 1):
        progress(Stage.FINDING_SUBJECTS, done, len(jobs))
