"""A large photo that the owner can brush, to show where an album's subject is."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen, QPolygonF

from photosorter.learn.crop import Box
from photosorter.learn.strokes import Stroke
from photosorter.ui import badges
from photosorter.ui.badges import Badge, Look
from photosorter.ui.canvas import Canvas
from photosorter.ui.session import Session
from photosorter.ui.thumbnails import Thumbnails

RADIUS = 0.015
SUBJECT, BACKGROUND = QColor(60, 225, 170, 190), QColor(255, 90, 90, 190)


def box_in(frame: QRectF, box: Box) -> QRectF:
    left, top, right, bottom = box
    width, height = frame.width(), frame.height()
    rect = QRectF(left * width, top * height, (right - left) * width, (bottom - top) * height)
    return rect.translated(frame.topLeft())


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
        self._shown: tuple[int | None, int | None, int] | None = None
        self._masks = session.bridge.lane("mask")
        session.changed.connect(self.follow)

    def mark(self, album: int | None) -> None:
        self.album, self.show_badges = album, album is None
        self.setCursor(Qt.CursorShape.CrossCursor if album else Qt.CursorShape.ArrowCursor)
        policy = Qt.ContextMenuPolicy
        self.setContextMenuPolicy(policy.PreventContextMenu if album else policy.CustomContextMenu)
        self.follow()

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
        self.strokes = library.editor.strokes(album).get(session.table.digests[row] or b"", [])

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
            note = Badge(self.tr("Looking for the subject…"), Look.NOTE)
            badges.draw_all(painter, [note], frame.adjusted(10, 10, -10, -10))
        if self.veil:
            painter.drawImage(frame, self.veil)
        if self.box:
            painter.setPen(QPen(QColor("white"), 2, Qt.PenStyle.DashLine))
            painter.drawRect(box_in(frame, self.box))
        drawing = [Stroke(self._subject_stroke, RADIUS, tuple(self._points))] * bool(self._points)
        for stroke in (*self.strokes, *drawing):
            width = 2 * stroke.radius * max(frame.width(), frame.height())
            pen = QPen(SUBJECT if stroke.subject else BACKGROUND, width)
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            line = [box_in(frame, (x, y, x, y)).topLeft() for x, y in stroke.points]
            painter.drawPolyline(QPolygonF([*line, line[-1] + QPointF(0.1, 0)]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.album is not None and self.frame().contains(event.position()):
            self._subject_stroke = self.brushing_subject == (
                event.button() == Qt.MouseButton.LeftButton
            )
            self._add(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._points:
            self._add(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        points, self._points = tuple(self._points), []
        if points:
            self.save(Stroke(self._subject_stroke, RADIUS, points))

    def save(self, stroke: Stroke | None) -> None:
        """None takes the photo's strokes away."""
        row, album = self.row, self.album
        if row is not None and album is not None:
            self.strokes = [*self.strokes, stroke] if stroke else []
            self.session.edit(lambda editor: editor.add_stroke(album, row, stroke))

    def _add(self, point: QPointF) -> None:
        frame = self.frame()
        x, y = (
            (point.x() - frame.left()) / frame.width(),
            (point.y() - frame.top()) / frame.height(),
        )
        self._points.append((round(min(max(x, 0), 1), 4), round(min(max(y, 0), 1), 4)))
        self.update()
