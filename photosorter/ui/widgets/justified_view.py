"""A list view whose items lie as `justified` puts them: scrolling, hit tests, keys, selection."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import (
    QAbstractItemModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QListView

from photosorter.ui.widgets.justified import GAP, HEADING, Numbers, Section, justify

Index = QModelIndex | QPersistentModelIndex
Move = QListView.CursorAction
FEW = 200


class JustifiedView(QListView):
    """It is a `QListView` for the sake of screen readers, which know no other kind of list."""

    laid_out = Signal()

    def __init__(self, model: QAbstractItemModel, line_height: int) -> None:
        super().__init__()
        self.aspects: Numbers = np.zeros(0)
        self.sections: Sequence[Section] = ()
        self.placed = justify(self.aspects, (), 1, 1)
        self._line_height, self._width = line_height, 0
        self._anchor = 0, 0.0, -1
        """A place that is kept in sight, how far down it is, and the scroll that this holds for."""
        model.setParent(self)
        self.setModel(model)
        self.setUniformItemSizes(True)
        self.setGridSize(QSize(1, 1))  # Qt's own layout then asks nothing about any item
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAutoScroll(False)  # a click on a half-hidden photo must not move it

    def tile(self, place: int) -> QRectF:
        if not 0 <= place < len(self.aspects):
            return QRectF()
        return QRectF(*self.placed.box(place)).translated(0, -self.verticalOffset())

    def in_sight(self) -> range:
        top = self.verticalOffset()
        return self.placed.between(top, top + self.viewport().height())

    def line_height(self) -> float:
        return self._line_height

    def set_line_height(self, height: int) -> None:
        self._line_height = height
        self.lay_out(*self.anchor())

    def anchor(self) -> tuple[int | None, float]:
        """The place that the owner is at, and how far down the view it is. None at the top."""
        if not self.verticalOffset():
            return None, 0
        if self._anchor[2] == self.verticalOffset():  # or each new layout would creep upwards
            return self._anchor[:2]
        current, seen = self.currentIndex().row(), self.in_sight()
        place = current if current in seen else seen.start
        return place, self.tile(place).top()

    def lay_out(self, anchor: int | None = None, down: float = 0) -> None:
        """Place every item again, with the `anchor` this far `down` the view."""
        self._width = self.viewport().width()
        self.placed = justify(self.aspects, self.sections, self._width, self.line_height())
        self.updateGeometries()
        self._anchor = 0, 0, -1
        if anchor is not None:
            self.verticalScrollBar().setValue(round(self.placed.box(anchor).top - down))
            self._anchor = anchor, down, self.verticalOffset()
        self.viewport().update()
        self.laid_out.emit()

    def verticalOffset(self) -> int:
        return self.verticalScrollBar().value()

    def visualRect(self, index: Index) -> QRect:
        tile, half = self.tile(index.row()).toRect(), GAP // 2
        return tile.adjusted(-half, -half, half, half) if tile.isValid() else QRect()

    def indexAt(self, point: QPoint) -> QModelIndex:
        index = self.model().index(self._nearest(point), 0)
        return index if self.visualRect(index).contains(point) else QModelIndex()

    def scrollTo(
        self, index: Index, hint: QListView.ScrollHint = QListView.ScrollHint.EnsureVisible
    ) -> None:
        rect, bar = self.visualRect(index), self.verticalScrollBar()
        under = rect.bottom() + 1 - self.viewport().height()
        if rect.top() < 0:
            bar.setValue(bar.value() + rect.top() - HEADING)
        elif rect.isValid() and under > 0:
            bar.setValue(bar.value() + under)

    def moveCursor(
        self, action: QListView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        placed, place, last = self.placed, self.currentIndex().row(), len(self.aspects) - 1
        if action in (Move.MoveHome, Move.MoveEnd):
            return self.model().index(0 if action == Move.MoveHome else last, 0)
        if place < 0:
            return self.model().index(self.in_sight().start, 0)
        box, line, page = placed.box(place), placed.line_of(place), self.viewport().height()
        lines = {
            Move.MoveUp: max(line - 1, 0),
            Move.MoveDown: min(line + 1, len(placed.tops) - 1),
            Move.MovePageUp: placed.line_at(box.top + box.height - page),
            Move.MovePageDown: placed.line_at(box.top + page),
        }
        if action in lines:
            place = placed.nearest(box.left + box.width / 2, lines[action])
        else:
            place += -1 if action in (Move.MoveLeft, Move.MovePrevious) else 1
        return self.model().index(min(max(place, 0), last), 0)

    def setSelection(self, rect: QRect, command: QItemSelectionModel.SelectionFlag) -> None:
        """Everything from one corner to the other in reading order, as in a text."""
        ends = sorted(map(self._nearest, (rect.topLeft(), rect.bottomRight())))
        first, last = (self.model().index(place, 0) for place in ends)
        self.selectionModel().select(QItemSelection(first, last), command)

    def visualRegionForSelection(self, selection: QItemSelection) -> QRegion:
        return QRegion(self.viewport().rect())

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        sizes = (sum(s.at(i).height() for i in range(s.size())) for s in (selected, deselected))
        if max(sizes) > FEW:
            self.viewport().update()  # Qt would visit each photo, to announce and repaint it
        else:
            super().selectionChanged(selected, deselected)

    def keyboardSearch(self, search: str) -> None:
        """Tiles have no text, and looking for some would visit every one."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if self.currentIndex().row() != before:
            self.scrollTo(self.currentIndex())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.viewport().width() != self._width:
            self.lay_out(*self.anchor())
        self.updateGeometries()

    def updateGeometries(self) -> None:
        bar, page = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(self.placed.height - page, 0))
        bar.setEnabled(bar.maximum() > 0)
        bar.setPageStep(page)
        bar.setSingleStep(40)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()

    def _nearest(self, point: QPoint) -> int:
        if not len(self.aspects):
            return -1
        line = self.placed.line_at(point.y() + self.verticalOffset())
        return self.placed.nearest(point.x(), line)
