"""A grid of photos that stays quick at any length. Subclasses say what goes on each tile."""

import os
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from photosorter.library.model.table import Rows
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails, draw_filling
from photosorter.ui.translation import readable
from photosorter.ui.widgets import badges, theme
from photosorter.ui.widgets.controls import tip

Index = QModelIndex | QPersistentModelIndex
MARGIN, RADIUS, FEW = 4, 8, 200
_ONLY = QItemSelectionModel.SelectionFlag.ClearAndSelect


class _Model(QStringListModel):
    """Qt counts the rows itself: a Python `rowCount` would be called for each, at each layout."""

    def __init__(self, grid: "PhotoGrid") -> None:
        super().__init__(grid)
        self._grid = grid

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole and index.isValid():
            return self._grid.describe(int(self._grid.rows[index.row()]))
        if role == Qt.ItemDataRole.ToolTipRole and index.isValid():
            return tip(self._grid.describe(int(self._grid.rows[index.row()])))
        return None


class _Cell(QStyledItemDelegate):
    size = QSize(100, 100)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self.size


class PhotoGrid(QListView):
    def __init__(self, session: Session, thumbnails: Thumbnails, name: str, side: int) -> None:
        super().__init__()
        self.session, self.thumbnails = session, thumbnails
        self.rows: Rows = np.zeros(0, np.intp)
        self.placeholder = ""
        """Shown while there are no photos."""
        self._side, self._cell = side, _Cell(self)
        self.setAccessibleName(name)
        self.setModel(_Model(self))
        self.setItemDelegate(self._cell)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)
        self.setAutoScroll(False)  # a click on a half-hidden photo must not move it
        thumbnails.arrived.connect(self.viewport().update)
        session.changed.connect(self.viewport().update)

    def show_rows(self, rows: Rows) -> None:
        """Replace the photos. The selection goes."""
        self.selectionModel().clear()
        self._resize_model(rows)

    def append_rows(self, rows: Rows) -> None:
        self._resize_model(np.concatenate([self.rows, rows]))

    def selected(self) -> Rows:
        chosen = np.zeros(len(self.rows), bool)
        selection = self.selectionModel().selection()
        for span in map(selection.at, range(selection.size())):
            chosen[span.top() : span.bottom() + 1] = True
        return self.rows[chosen]

    def current(self) -> int | None:
        index = self.currentIndex()
        return int(self.rows[index.row()]) if index.isValid() else None

    def go_to(self, row: int) -> None:
        for place in np.flatnonzero(self.rows == row)[:1].tolist():
            self.selectionModel().setCurrentIndex(self.model().index(place, 0), _ONLY)

    def show_current(self) -> None:
        self.scrollTo(self.currentIndex())

    def row_at(self, point: QPoint) -> int | None:
        index = self.indexAt(point)
        return int(self.rows[index.row()]) if index.isValid() else None

    def tile(self, place: int) -> QRectF:
        cell = QRectF(self.visualRect(self.model().index(place, 0)))
        return cell.adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)

    def set_side(self, side: int) -> None:
        self._side = side
        self._fit()

    def describe(self, row: int) -> str:
        name = readable(os.path.basename(self.session.table.paths[row]))
        return f"{name}\n{badges.spoken(badges.badges_of(self.session, row))}".strip()

    def keyboardSearch(self, search: str) -> None:
        """Tiles have no text, and looking for some would visit every one."""

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        if (
            max(sum(s.at(i).height() for i in range(s.size())) for s in (selected, deselected))
            > FEW
        ):
            self.viewport().update()  # Qt would visit each photo, to announce and repaint it
        else:
            super().selectionChanged(selected, deselected)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if self.currentIndex().row() != before:
            self.show_current()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(40)

    def paintEvent(self, event: QPaintEvent) -> None:
        # One call for all tiles: every return to Python has to win the GIL from the workers.
        side, area = self._cell.size.width(), event.rect()
        across, top = self._across(), self.verticalOffset()
        first = (top + area.top()) // side * across
        last = min(((top + area.bottom()) // side + 1) * across, len(self.rows))
        selection, current = self.selectionModel(), self.currentIndex().row()
        with QPainter(self.viewport()) as painter:
            for place in range(first, last):
                line, step = divmod(place, across)
                rect = QRectF(step * side, line * side - top, side, side)
                rect.adjust(MARGIN, MARGIN, -MARGIN, -MARGIN)
                if not rect.adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN).intersects(area):
                    continue
                chosen = selection.isSelected(self.model().index(place, 0))
                if chosen or (place == current and self.hasFocus()):
                    _outline(painter, rect, chosen)
                inner = rect.adjusted(3, 3, -3, -3) if chosen else rect
                self.paint_tile(painter, int(self.rows[place]), inner)
            if not len(self.rows):
                painter.setPen(QColor(theme.colours().faint))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(
                    self.viewport().rect().adjusted(24, 0, -24, 0), flags, self.placeholder
                )

    def paint_tile(self, painter: QPainter, row: int, rect: QRectF) -> None:
        self.paint_photo(painter, row, rect)
        badges.draw_all(painter, badges.badges_of(self.session, row), rect.adjusted(5, 5, -5, -5))

    def paint_photo(self, painter: QPainter, row: int, rect: QRectF) -> None:
        if pixmap := self.thumbnails.get(row, rect.width() * self.devicePixelRatioF()):
            draw_filling(painter, pixmap, rect, RADIUS)
        else:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.colours().raised))
            painter.drawRoundedRect(rect, RADIUS, RADIUS)
            if self.thumbnails.failed(row):
                spot = QRectF(0, 0, 36, 36)
                spot.moveCenter(rect.center())
                theme.draw_glyph(painter, "skipped", spot, theme.colours().faint)

    def _across(self) -> int:
        return max(1, round(self.viewport().width() / self._side))

    def _fit(self) -> None:
        side = max(2 * MARGIN + 1, (self.viewport().width() - 1) // self._across())
        self._cell.size = QSize(side, side)
        self.setGridSize(self._cell.size)

    def _resize_model(self, rows: Rows) -> None:
        model, more = self.model(), len(rows) - len(self.rows)
        if more < 0:
            model.removeRows(len(rows), -more)
        self.rows = rows
        if more > 0:
            model.insertRows(model.rowCount(), more)
        self.viewport().update()


def _outline(painter: QPainter, rect: QRectF, selected: bool) -> None:
    style = Qt.PenStyle.SolidLine if selected else Qt.PenStyle.DotLine
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(theme.colours().accent), 3 if selected else 1.5, style))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    grow = 0.5 if selected else 2
    painter.drawRoundedRect(rect.adjusted(-grow, -grow, grow, grow), RADIUS + 2, RADIUS + 2)


class Strip(PhotoGrid):
    """A few photos, all in sight: so many across, and as tall as they need."""

    def __init__(self, session: Session, thumbnails: Thumbnails, name: str, across: int) -> None:
        self._count = across
        super().__init__(session, thumbnails, name, 100)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setStyleSheet("background: transparent")

    def show_rows(self, rows: Rows) -> None:
        super().show_rows(rows)
        self._fit()

    def _across(self) -> int:
        return self._count

    def _fit(self) -> None:
        super()._fit()
        self.setFixedHeight(self.gridSize().height() * max(1, -(-len(self.rows) // self._count)))
