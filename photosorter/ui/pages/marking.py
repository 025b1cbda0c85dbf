"""A large photo that the owner can brush, to show where an album's subject is."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QPolygonF,
)

from photosorter.learn.subject.crop import Box
from photosorter.learn.subject.strokes import Stroke
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails
from photosorter.ui.widgets import badges
from photosorter.ui.widgets.badges import Badge, Tone
from photosorter.ui.widgets.canvas import ARROWS, Canvas

RADIUS = 0.015
# How far an arrow key moves the brush, as a share of the picture's long side: its own width.
KEY_STEP = 2 * RADIUS
SUBJECT, BACKGROUND = QColor(60, 225, 170, 190), QColor(255, 90, 90, 190)


def box_in(frame: QRectF, box: Box) -> QRectF:
    return QRectF(_point_in(frame, *box[:2]), _point_in(frame, *box[2:]))


def _point_in(frame: QRectF, x: float, y: float) -> QPointF:
    return frame.topLeft() + QPointF(x * frame.width(), y * frame.height())


def _shares_of(frame: QRectF, point: QPointF) -> tuple[float, float]:
    """The nearest place in the picture, as shares of its width and height."""
    x, y = (point.x() - frame.left()) / frame.width(), (point.y() - frame.top()) / frame.height()
    return round(min(max(x, 0), 1), 4), round(min(max(y, 0), 1), 4)


class MarkingCanvas(Canvas):
    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__(session, thumbnails)
        self.album: int | None = None
        """Whose subject is being marked; None when the owner is only looking."""
        self.brushing_subject = True
        self.strokes: list[Stroke] = []
        self.veil: QImage | None = None
        self.box: Box | None = None
        self._points: list[tuple[float, float]] = []
        self._subject_stroke = True
        self._brush: tuple[float, float] | None = None
        """Where the keys have put the brush; None until they are used."""
        self._shown: tuple[int | None, int | None, int] | None = None
        self._masks = session.bridge.lane("mask")
        session.changed.connect(self.follow)

    def mark(self, album: int | None) -> None:
        self._lift()
        self.album, self.show_badges, self._brush = album, album is None, None
        self.show_cursor()
        self.follow_video()
        policy = Qt.ContextMenuPolicy
        self.setContextMenuPolicy(policy.PreventContextMenu if album else policy.CustomContextMenu)
        self.follow()

    def show_cursor(self) -> None:
        if self.album is None:
            super().show_cursor()
        else:
            self.setCursor(Qt.CursorShape.CrossCursor)

    def show_row(self, row: int | None, coming: Iterable[int] = ()) -> None:
        self._lift()
        super().show_row(row, coming)

    def follow(self) -> None:
        """Find the subject again, if the photo, the album or any answer or stroke has changed."""
        session, row, album = self.session, self.row, self.album
        state = row, album, len(session.library.editor.done)
        if state == self._shown:
            return
        if self._shown is None or state[:2] != self._shown[:2]:
            self.strokes, self.veil, self.box = [], None, None
        self._shown = state
        self.update()
        if row is None or album is None or not session.album(album):
            self._masks.cancel()
            return
        library, sorting = session.library, session.sorting
        saved = library.editor.strokes(album).get(session.table.digests[row] or b"", [])
        self.strokes = [stroke.turned(session.table.marks(row).turn) for stroke in saved]

        def find() -> tuple[NDArray[np.float32] | None, Box | None]:
            finder = library.subjects.finder(sorting, [album])
            return finder.mask(row, album), finder.box(row, album, "free")

        self._masks.latest(find, lambda found: self._show(*found))

    def _show(self, mask: NDArray[np.float32] | None, box: Box | None) -> None:
        self.veil, self.box = None, box
        if mask is not None:
            shade = (np.clip(1.5 - 2 * mask, 0, 1) * 170).astype(np.uint32) << 24
            rows, columns = mask.shape
            self.veil = QImage(shade.data, columns, rows, QImage.Format.Format_ARGB32).copy()
        self.update()

    def paint_over(self, painter: QPainter, frame: QRectF) -> None:
        if self.album is None:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._masks.pending and not self.veil:
            note = Badge(self.tr("Looking for the subject…"), Tone.NOTE)
            badges.draw_all(painter, [note], frame.adjusted(10, 10, -10, -10))
        if self.veil:
            painter.drawImage(frame, self.veil)
        if self.box:
            painter.setPen(QPen(QColor("white"), 2, Qt.PenStyle.DashLine))
            painter.drawRect(box_in(frame, self.box))
        drawing = (
            [Stroke(self._subject_stroke, RADIUS, tuple(self._points))] if self._points else []
        )
        for stroke in (*self.strokes, *drawing):
            width = 2 * stroke.radius * max(frame.width(), frame.height())
            pen = QPen(SUBJECT if stroke.subject else BACKGROUND, width)
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            line = [_point_in(frame, *point) for point in stroke.points]
            painter.drawPolyline(QPolygonF([*line, line[-1] + QPointF(0.1, 0)]))
        if self._brush:
            radius = RADIUS * max(frame.width(), frame.height())
            for colour, width in (("black", 4), ("white", 2)):  # one shows on any picture
                painter.setPen(QPen(QColor(colour), width))
                painter.drawEllipse(_point_in(frame, *self._brush), radius, radius)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.album is None:
            super().mousePressEvent(event)
        elif self.frame().contains(event.position()):
            left = event.button() == Qt.MouseButton.LeftButton
            self._subject_stroke, self._brush = self.brushing_subject == left, None
            self._points.append(_shares_of(self.frame(), event.position()))
            self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        (super().mouseDoubleClickEvent if self.album is None else self.mousePressEvent)(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self._points:
            self._points.append(_shares_of(self.frame(), event.position()))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._lift()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows move the brush, and it paints for as long as Shift is held."""
        way = ARROWS.get(Qt.Key(event.key()))
        if self.album is None or way is None:
            super().keyPressEvent(event)
            return
        frame, start = self.frame(), self._brush or (0.5, 0.5)
        step = QPointF(*way) * KEY_STEP * max(frame.width(), frame.height())
        self._brush = _shares_of(frame, _point_in(frame, *start) + step)
        if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._lift()
        elif self._points:
            self._points.append(self._brush)
        else:
            self._subject_stroke, self._points = self.brushing_subject, [start, self._brush]
        self.update()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift:
            self._lift()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._lift()

    def save(self, stroke: Stroke | None) -> None:
        """None takes the photo's strokes away."""
        row, album = self.row, self.album
        if row is not None and album is not None:
            self.strokes = [*self.strokes, stroke] if stroke else []
            as_in_file = stroke and stroke.turned(-self.session.table.marks(row).turn)
            self.session.edit(lambda editor: editor.add_stroke(album, row, as_in_file))

    def _lift(self) -> None:
        """End the stroke that is being made, if there is one."""
        points, self._points = tuple(self._points), []
        if points:
            self.save(Stroke(self._subject_stroke, RADIUS, points))
