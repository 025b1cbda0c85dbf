"""A view's photos as the grid shows them: in order, with bursts stacked, under their months."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QCoreApplication

from photosorter.library.core import Library
from photosorter.library.model import views
from photosorter.library.model.sorting import Sorting
from photosorter.library.model.table import PhotoTable, Rows
from photosorter.library.model.views import Kind, Order, View
from photosorter.ui.widgets import dates
from photosorter.ui.widgets.justified import Section


@dataclass(frozen=True)
class Timeline:
    rows: Rows
    """Every photo of the view, those under a stack too."""
    tiles: Rows
    stacks: dict[int, list[int]]
    sections: list[Section]
    dates: NDArray[np.float64]
    """Of the tiles that lie under a month, as far as was known then."""

    def outdated(self, table: PhotoTable) -> bool:
        return bool((table.dates(self.tiles[: len(self.dates)]) != self.dates).any())


def timeline(
    library: Library, sorting: Sorting, view: View, order: Order, *, stack: bool
) -> Timeline:
    rows = views.arrange(library.table, sorting, view, order)
    tops = library.likeness.stack_tops(rows) if stack else rows
    stacks: dict[int, list[int]] = {}
    for top, shot in np.stack([tops, rows], axis=1)[tops != rows].tolist():
        stacks.setdefault(top, []).append(shot)
    sure = tiles = rows[tops == rows]
    if view.album is not None and order is not Order.LEAST_SURE:
        sure = tiles[sorting.members(view.album)[tiles]]
    by_date = order in (Order.NEWEST, Order.OLDEST) and view.kind is not Kind.SIMILAR
    by_date &= not view.query.words
    when = library.table.dates(sure) if by_date else np.zeros(0)
    sections = _months(when)
    if len(sure) < len(tiles):
        title = QCoreApplication.translate("Timeline", "Not sure about these")
        sections.append(Section(len(sure), title, joins=False))
    return Timeline(rows, tiles, stacks, sections, when)


def _months(seconds: NDArray[np.float64]) -> list[Section]:
    months = seconds.astype("datetime64[s]").astype("datetime64[M]").astype(int) + 1970 * 12
    starts = np.flatnonzero(np.diff(months, prepend=-1))
    return [
        Section(start, dates.month(month // 12, month % 12 + 1), month // 12)
        for start, month in zip(starts.tolist(), months[starts].tolist(), strict=True)
    ]
