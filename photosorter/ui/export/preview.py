"""The photos that an export would hold, whole and with their crops. A click takes one out."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QListView

from photosorter.learn.subject.crop import Box
from photosorter.ui.pages.marking import box_in
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails, draw_filling, fitted
from photosorter.ui.widgets import badges
from photosorter.ui.widgets.badges import Badge, Look
from photosorter.ui.widgets.grid import PhotoGrid


class ExportPreview(PhotoGrid):
    toggled = Signal(int)

    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__(session, thumbnails, self.tr("Photos to export"), 150)
        self.taken_out: set[int] = set()
        self.unsure: set[int] = set()
        self.crops: dict[str, Box | None] = {}
        """By path."""
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def paint_tile(self, painter: QPainter, row: int, rect: QRectF) -> None:
        pixmap = self.thumbnails.get(row, rect.width() * self.devicePixelRatioF())
        if not pixmap:
            self.paint_photo(painter, row, rect)
            return
        # Nothing is cut from the preview: what is at the edge goes to friends too.
        frame, out = fitted(pixmap.width(), pixmap.height(), rect), row in self.taken_out
        painter.setOpacity(0.22 if out else 1)
        draw_filling(painter, pixmap, frame, 5)
        painter.setOpacity(1)
        if not out and (box := self.crops.get(self.session.table.paths[row])):
            around = QPainterPath()
            around.addRoundedRect(frame, 5, 5)
            around.addRect(kept := box_in(frame, box))
            painter.fillPath(around, QColor(0, 0, 0, 165))
            painter.setPen(QPen(QColor("white"), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(kept)
        notes = []
        if out:
            notes.append(Badge(self.tr("Taken out"), Look.NOTE, glyph="close"))
        elif row in self.unsure:
            notes.append(Badge(self.tr("Unsure"), Look.UNSURE))
        badges.draw_all(painter, notes, rect.adjusted(5, frame.top() - rect.top() + 5, -5, -5))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        row = self.row_at(event.position().toPoint())
        if row is not None and event.button() == Qt.MouseButton.LeftButton:
            self.toggled.emit(row)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A hasty double click must not put the photo straight back."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.current()
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Delete) and row is not None:
            self.toggled.emit(row)
        else:
            super().keyPressEvent(event)
