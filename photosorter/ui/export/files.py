"""What a plan means for the destination: its changes, and the earlier copies that stay."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractListModel, QAbstractTableModel, QModelIndex, QObject, QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QHeaderView, QListView, QTableView

from photosorter.library.analysis.reading import ReadPhoto
from photosorter.photos.pixels import Wanted
from photosorter.photos.read import Unreadable
from photosorter.share.album_plan import Action, Kept
from photosorter.share.plan import Plan
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import as_image
from photosorter.ui.translation import readable, translated
from photosorter.ui.widgets.controls import tip
from photosorter.ui.widgets.justified_view import Index

Role = Qt.ItemDataRole
Line = tuple[Action | None, str, str]
"""What happens to a file, with None for nothing; its path; and why."""
KEPT_SIDE, MOST_PICTURES = 72, 500
_TOP = QModelIndex()


def lines_of(plan: Plan) -> list[Line]:
    """What leaves comes first, and what is written comes last."""
    changes = [(each.action, each.path, each.reason) for each in plan.changes]
    lines: list[Line] = [*changes, *((None, kept.path, kept.reason) for kept in plan.kept)]
    return sorted(lines, key=lambda line: (line[0] is Action.WRITE, line[0] is None))


class _Lines(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lines: Sequence[Line] = ()
        self._headings = self.tr("Action"), self.tr("File"), self.tr("Why")
        self._actions = {
            Action.WRITE: self.tr("Write"),
            Action.REMOVE: self.tr("Remove"),
            Action.SET_ASIDE: self.tr("Set aside"),
            Action.RENAME: self.tr("Rename"),
            None: self.tr("Keep"),
        }

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.lines)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        return self._headings[section] if across and role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        action, path, reason = self.lines[index.row()]
        text = (self._actions[action], readable(path), translated(reason))[index.column()]
        return text if role == Role.DisplayRole else tip(text)


class FileList(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self._lines = _Lines(self)
        self.setModel(self._lines)
        self.setAccessibleName(self.tr("Files that the export writes, removes and keeps"))
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().hide()
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for section in (1, 2):
            self.horizontalHeader().setSectionResizeMode(section, QHeaderView.ResizeMode.Stretch)

    def show_lines(self, lines: Sequence[Line]) -> None:
        self._lines.beginResetModel()
        self._lines.lines = lines
        self._lines.endResetModel()


class _Copies(QAbstractListModel):
    """Their pictures come from the copies themselves, as their photos may be gone."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.kept: Sequence[Kept] = ()
        self._lane = session.bridge.lane("earlier copies")
        self._icons: dict[Kept, QIcon] = {}
        blank = QPixmap(KEPT_SIDE, KEPT_SIDE)
        blank.fill(Qt.GlobalColor.transparent)
        self._blank = QIcon(blank)

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.kept)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        kept = self.kept[index.row()]
        if role in (Role.ToolTipRole, Role.AccessibleTextRole):
            text = f"{readable(kept.path)}\n{translated(kept.reason)}"
            return tip(text) if role == Role.ToolTipRole else text
        if role != Role.DecorationRole:
            return None
        if kept not in self._icons:
            if len(self._icons) >= MOST_PICTURES:
                del self._icons[next(iter(self._icons))]
            self._icons[kept] = self._blank
            self._lane.run(partial(_picture, kept.file), partial(self._store, kept))
        return self._icons[kept]

    def _store(self, kept: Kept, image: QImage | None) -> None:
        if image is not None and self.kept:
            self._icons[kept] = QIcon(QPixmap.fromImage(image))
            self.dataChanged.emit(self.index(0), self.index(len(self.kept) - 1))


def _picture(file: str) -> QImage | None:
    try:
        return as_image(ReadPhoto(file).picture(Wanted(2 * KEPT_SIDE, 2 * KEPT_SIDE)).pixels)
    except Unreadable:
        return None


class KeptCopies(QListView):
    def __init__(self, session: Session) -> None:
        super().__init__(uniformItemSizes=True)
        self.setIconSize(QSize(KEPT_SIDE, KEPT_SIDE))
        self._copies = _Copies(session, self)
        self.setModel(self._copies)
        self.setAccessibleName(self.tr("Earlier copies that stay"))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setGridSize(QSize(KEPT_SIDE + 8, KEPT_SIDE + 6))
        self.setSelectionMode(QListView.SelectionMode.NoSelection)

    def show_kept(self, kept: Sequence[Kept]) -> None:
        self._copies.beginResetModel()
        self._copies.kept = kept
        self._copies.endResetModel()
        across = max(1, self.window().width() // 2 // self.gridSize().width())
        self.setFixedHeight(round(self.gridSize().height() * (1 if len(kept) <= across else 1.5)))
