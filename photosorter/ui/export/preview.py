"""The export dialog's grids: the photos that would go, and those that are held back."""

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QListView

from photosorter.learn.subject.crop import Box
from photosorter.library.sharing.policy import Hold
from photosorter.ui.pages.marking import box_in
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails, fitted
from photosorter.ui.widgets import badges
from photosorter.ui.widgets.badges import Badge, Tone
from photosorter.ui.widgets.grid import RADIUS, PhotoGrid


class _Tiles(PhotoGrid):
    """A tile can have notes, and one button, which `KEY` also presses."""

    KEY: Qt.Key
    photo_clicked = Signal(int)
    button_pressed = Signal(int)

    def __init__(
        self, session: Session, thumbnails: Thumbnails, name: str, side: int = 140
    ) -> None:
        super().__init__(session, thumbnails, name, side)
        self._hovered: int | None = None
        self._buttons: dict[int, QRectF] = {}
        self.setSelectionMode(QListView.SelectionMode.NoSelection)

    def notes(self, row: int) -> list[Badge]:
        raise NotImplementedError

    def button_text(self, row: int, *, pointed_at: bool) -> str:
        """Empty for no button."""
        raise NotImplementedError

    def paint_over(self, painter: QPainter, row: int, frame: QRectF, tile: QRectF) -> None:
        """Over the picture, which fills `frame`."""

    def button_at(self, row: int) -> QRectF | None:
        """As it was last painted."""
        return self._buttons.get(row)

    def describe(self, row: int) -> str:
        return "\n".join([super().describe(row), *(note.text for note in self.notes(row))])

    def paint_tile(self, painter: QPainter, row: int, rect: QRectF) -> None:
        self._buttons.pop(row, None)
        self.paint_photo(painter, row, rect)
        if pixmap := self.picture(row, rect):
            self.paint_over(painter, row, fitted(pixmap.width(), pixmap.height(), rect), rect)
        inner = rect.adjusted(5, 5, -5, -5)
        badges.draw_all(painter, self.notes(row), inner)
        pointed_at = row == self._hovered or (self.hasFocus() and row == self.current())
        if text := self.button_text(row, pointed_at=pointed_at):
            (place,) = badges.flow([face := Badge(text, Tone.BUTTON)], inner)
            place.moveBottomRight(inner.bottomRight())
            badges.draw(painter, face, place)
            self._buttons[row] = place

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self.row_at(event.position().toPoint()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        row = self.row_at(event.position().toPoint())
        if row is not None and event.button() == Qt.MouseButton.LeftButton:
            on_button = self._buttons.get(row, QRectF()).contains(event.position())
            (self.button_pressed if on_button else self.photo_clicked).emit(row)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A hasty double click must not undo the first, or act on the photo that moves up."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.current()
        if row is not None and event.key() == self.KEY:
            self.button_pressed.emit(row)
        elif row is not None and event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Delete):
            self.photo_clicked.emit(row)
        else:
            super().keyPressEvent(event)

    def _hover(self, row: int | None) -> None:
        if row != self._hovered:
            self._hovered = row
            self.viewport().update()


class ExportPreview(_Tiles):
    """A click leaves a photo out this time. Its button answers that it is not in the album."""

    KEY = Qt.Key.Key_N

    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__(session, thumbnails, self.tr("Photos to export"))
        self.album_name = ""
        self.skipped: set[int] = set()
        self.rejected: set[int] = set()
        self.unsure: set[int] = set()
        self.crops: dict[str, Box | None] = {}
        """By path."""
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def notes(self, row: int) -> list[Badge]:
        if row in self.rejected:
            return [Badge(self._not_this_album(), Tone.ANSWER)]
        if row in self.skipped:
            return [Badge(self.tr("Not this time"), Tone.NOTE, glyph="close")]
        return [Badge(self.tr("Unsure"), Tone.UNSURE)] if row in self.unsure else []

    def button_text(self, row: int, *, pointed_at: bool) -> str:
        return self._not_this_album() if pointed_at and row not in self.rejected else ""

    def paint_over(self, painter: QPainter, row: int, frame: QRectF, tile: QRectF) -> None:
        shaded = QPainterPath()
        shaded.addRoundedRect(tile, RADIUS, RADIUS)
        if row in self.skipped or row in self.rejected:
            veil = self.viewport().palette().base().color()
            veil.setAlpha(195)
            painter.fillPath(shaded, veil)
        elif box := self.crops.get(self.session.table.paths[row]):
            shaded.addRect(kept := box_in(frame, box))
            painter.fillPath(shaded, QColor(0, 0, 0, 165))
            painter.setPen(QPen(QColor("white"), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(kept)

    def _not_this_album(self) -> str:
        return self.tr("Not {album}").format(album=self.album_name)


class HeldBack(_Tiles):
    """Only its button releases a photo: a stray click must not."""

    KEY = Qt.Key.Key_R

    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        # Large, so that a phone's screenshot can be read, and has room for its button.
        super().__init__(session, thumbnails, self.tr("Photos that are held back"), 280)
        self.holds: dict[int, Hold] = {}

    def notes(self, row: int) -> list[Badge]:
        if self.holds[row] is Hold.TWIN:
            return [Badge(self.tr("Like a private one"), Tone.NOTE, glyph="lock")]
        if self.holds[row] is Hold.UNCROPPED:
            return [Badge(self.tr("Crop not applied"), Tone.NOTE, glyph="alert")]
        return [Badge(self.tr("Screenshot?"), Tone.NOTE, glyph="alert")]

    def button_text(self, row: int, *, pointed_at: bool) -> str:
        return self.tr("Release")
