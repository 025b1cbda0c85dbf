"""One photo, large, to zoom and pan. The thumbnail stands in until the picture is decoded."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from photosorter.photos.read import Unreadable
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails, as_image, fitted
from photosorter.ui.translation import translated
from photosorter.ui.widgets import badges, theme
from photosorter.ui.widgets.badges import Badge, Tone
from photosorter.ui.widgets.video_bar import VideoBar

# Sizes go up in steps, so that resizing the window seldom decodes again.
STEP = 512
# The longest side that is decoded for zooming: all of a 48-megapixel photo, in 200 MB.
LONGEST = 8192
# A photo zooms to twice its full size, and a small one to twice the size that fills the view.
BEYOND, WHEEL_NOTCH, KEY_PAN = 2, 1.25, 80
FRAME_STEPS = {Qt.Key.Key_Comma: -1, Qt.Key.Key_Period: 1}
BAR_WIDTH, BAR_MARGIN = 560, 12
ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Canvas(QWidget):
    zoomed = Signal()

    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.session, self._thumbnails = session, thumbnails
        self.row: int | None = None
        self.placeholder = ""
        self.show_badges = True
        self._lane = session.bridge.lane("large")
        self._wanted: list[int] = []
        self._loaded: dict[tuple[int, int, int], QPixmap | str] = {}
        """By row, turn and side."""
        self.zoom = 1.0
        """1 shows the whole photo."""
        self._shift = QPointF()
        self._held: QPointF | None = None
        self.setAccessibleName(self.tr("Photo"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.video_bar = VideoBar(session, self._side, self)
        self.video_bar.frame_changed.connect(self.update)
        session.changed.connect(self.follow_video)
        thumbnails.arrived.connect(self.update)
        session.changed.connect(self._load_next)
        session.changed.connect(self.update)

    def show_row(self, row: int | None, coming: Iterable[int] = ()) -> None:
        """`coming` are decoded ahead of need."""
        moved, self.row, self._wanted = row != self.row, row, [] if row is None else [row, *coming]
        if moved:
            self.zoom_to(1)
        self._loaded = {
            key: found
            for key, found in self._loaded.items()
            if key[0] == row or (key[0] in self._wanted and key[2] <= self._side())
        }
        for each in self._wanted:
            self._thumbnails.get(each, STEP)
        self.follow_video()
        self._load_next()
        self.update()

    def follow_video(self) -> None:
        self.video_bar.show_row(self.row if self.show_badges else None)

    def picture(self) -> QPixmap | None:
        if self.row is None or self.video_bar.frame:
            return self.video_bar.frame
        photo, wanted = self._key(self.row, 0)[:2], self._side() * self.zoom
        sizes = {
            k[2]: p for k, p in self._loaded.items() if k[:2] == photo and isinstance(p, QPixmap)
        }
        if not sizes:
            return self._thumbnails.get(self.row, STEP)
        return sizes[min((side for side in sizes if side >= wanted), default=max(sizes))]

    def frame(self) -> QRectF:
        """Where the picture is drawn. Zoomed in, it reaches beyond the widget."""
        frame = self._whole()
        frame.setSize(frame.size() * self.zoom)
        x, y = (
            max(over / 2, 0)
            for over in (frame.width() - self.width(), frame.height() - self.height())
        )
        shift = QPointF(min(max(self._shift.x(), -x), x), min(max(self._shift.y(), -y), y))
        frame.moveCenter(QRectF(self.rect()).center() + shift)
        return frame

    def full_zoom(self) -> float:
        """The zoom at which each of the photo's pixels is one of the screen's."""
        whole = self._whole()
        side = 0 if self.row is None else max(self.session.table.size(self.row))
        return side / self.devicePixelRatioF() / max(whole.width(), whole.height(), 1)

    def zoom_to(self, zoom: float, around: QPointF | None = None) -> None:
        """What is at the point `around`, or else in the middle, stays there."""
        middle, before = QRectF(self.rect()).center(), self.zoom
        around = middle if around is None else around
        away = self.frame().center() - around
        self.zoom = min(max(zoom, 1), BEYOND * max(self.full_zoom(), 1))
        self._shift = around + away * (self.zoom / before) - middle
        self.show_cursor()
        self._load_next()
        self.update()
        self.zoomed.emit()

    def toggle_zoom(self, around: QPointF | None = None) -> None:
        full = self.full_zoom()
        self.zoom_to(1 if self.zoom > 1 else full if full > 1 else BEYOND, around)

    def show_cursor(self) -> None:
        shapes = Qt.CursorShape
        hand = shapes.OpenHandCursor if self._held is None else shapes.ClosedHandCursor
        self.setCursor(hand if self.zoom > 1 else shapes.ArrowCursor)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_to(self.zoom * WHEEL_NOTCH ** (event.angleDelta().y() / 120), event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.toggle_zoom(event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = event.position() if event.button() == Qt.MouseButton.LeftButton else None
        self.show_cursor()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            self._pan(event.position() - self._held)
            self._held = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None
        self.show_cursor()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.zoom > 1 and (way := ARROWS.get(Qt.Key(event.key()))):
            self._pan(QPointF(*way) * -KEY_PAN)
        elif self.zoom > 1 and event.key() == Qt.Key.Key_Escape:
            self.zoom_to(1)
        elif self.video_bar.isVisible() and event.key() == Qt.Key.Key_P:
            self.video_bar.play()
        elif self.video_bar.isVisible() and (step := FRAME_STEPS.get(Qt.Key(event.key()))):
            self.video_bar.step(step)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        width = min(self.width() - 2 * BAR_MARGIN, BAR_WIDTH)
        height = self.video_bar.sizeHint().height()
        left, top = (self.width() - width) // 2, self.height() - height - BAR_MARGIN
        self.video_bar.setGeometry(left, top, width, height)
        self._load_next()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            frame = self.frame()
            if pixmap := self.picture():
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawPixmap(frame, pixmap, QRectF(pixmap.rect()))
                self.paint_over(painter, frame)
            if self.row is None:
                painter.setPen(QColor(theme.colours().faint))
                painter.drawText(frame, Qt.AlignmentFlag.AlignCenter, self.placeholder)
                return
            shown = badges.badges_of(self.session, self.row) if self.show_badges else []
            if isinstance(problem := self._loaded.get(self._key(self.row, self._side())), str):
                text = self.tr("Original file: {problem}").format(problem=problem)
                shown.append(Badge(text, Tone.NOTE, glyph="alert"))
            seen = frame.intersected(QRectF(self.rect())).adjusted(10, 10, -10, -10)
            badges.draw_all(painter, shown, seen.adjusted(0, 0, -badges.HEIGHT, 0))
            if self.session.sorting.favourite[self.row]:
                side = badges.HEIGHT
                spot = QRectF(seen.right() - side, seen.top(), side, side)
                badges.draw_heart(painter, spot, full=True)

    def paint_over(self, painter: QPainter, frame: QRectF) -> None:
        """For subclasses."""

    def _whole(self) -> QRectF:
        pixmap, whole = self.picture(), QRectF(self.rect())
        return fitted(pixmap.width(), pixmap.height(), whole) if pixmap else whole

    def _pan(self, by: QPointF) -> None:
        self._shift = self.frame().center() - QRectF(self.rect()).center() + by
        self.update()

    def _key(self, row: int, side: int) -> tuple[int, int, int]:
        return row, self.session.table.marks(row).turn, side

    def _side(self) -> int:
        return -(-round(max(self.width(), self.height()) * self.devicePixelRatioF()) // STEP) * STEP

    def _load_next(self) -> None:
        side, pictures = self._side(), self.session.library.pictures
        wanted = [self._key(row, side) for row in self._wanted]
        if self.row is not None and self.zoom > 1 and max(self.session.table.size(self.row)) > side:
            wanted.insert(1, self._key(self.row, LONGEST))
        missing = [key for key in wanted if key not in self._loaded]
        if not missing or self._lane.pending:
            return

        def load() -> QImage | str:
            try:
                return as_image(pictures.large(missing[0][0], missing[0][2]))
            except Unreadable as error:
                return translated(error)

        self._lane.run(load, partial(self._store, missing[0]))

    def _store(self, key: tuple[int, int, int], image: QImage | str) -> None:
        if key == self._key(key[0], key[2]):  # it was not turned meanwhile
            self._loaded[key] = QPixmap.fromImage(image) if isinstance(image, QImage) else image
        self._load_next()
        self.update()
