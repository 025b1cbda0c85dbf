"""What the open folders hold, in outline: their tree, their years, and which photos are new."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from photosorter.library.model.folder_tree import Folder, folder_tree
from photosorter.library.model.local_clock import DAY
from photosorter.library.scan.arrivals import Arrivals
from photosorter.ui.session.session import Session

Outline = tuple[tuple[Folder, ...], tuple[int, ...], tuple[int, ...], bool]


class Contents(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._lane = session, session.bridge.lane("contents", awaited=False)
        self._arrivals = Arrivals(session.table, session.library.cache)
        self._counted: tuple[object, tuple[Folder, ...]] = None, ()  # belongs to the lane
        self.folders: tuple[Folder, ...] = ()
        self.years: tuple[int, ...] = ()
        """The latest first."""
        self.new: tuple[int, ...] = ()
        """Rows of the photos that were not there when their folders were last open."""
        self.has_videos = False
        session.scanning.advanced.connect(self._look)

    def _look(self) -> None:
        library, table, scanning = (
            self._session.library,
            self._session.table,
            self._session.scanning,
        )
        roots, new = library.folders, self.new
        scanned = scanning.phase is None and not scanning.stopped

        def work() -> Outline:
            rows = np.flatnonzero(table.readable())
            counted = roots, table.folders(rows), library.scanner.survey.left_out
            if counted != self._counted[0]:
                self._counted = counted, folder_tree(*counted)
            days = np.unique(table.dates(rows) // DAY).astype("datetime64[D]")
            years = days.astype("datetime64[Y]").astype(int)
            return (
                self._counted[1],
                tuple((np.unique(years)[::-1] + 1970).tolist()),
                tuple(self._arrivals.look(roots).tolist()) if scanned else new,
                bool(table.durations(rows).any()),
            )

        self._lane.latest(work, self._show)

    def _show(self, outline: Outline) -> None:
        if outline != (self.folders, self.years, self.new, self.has_videos):
            self.folders, self.years, self.new, self.has_videos = outline
            self.changed.emit()
