"""One photo, large. The thumbnail stands in until the full picture is decoded."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from photosorter.photos.read import Unreadable
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails, as_image, fitted
from photosorter.ui.translation import translated
from photosorter.ui.widgets import badges, theme
from photosorter.ui.widgets.badges import Badge, Look

# Sizes go up in steps, so that resizing the window seldom decodes again.
STEP = 512


class Canvas(QWidget):
    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.session, self._thumbnails = session, thumbnails
        self.row: int | None = None
        self.placeholder = ""
        self.show_badges = True
        self._lane = session.bridge.lane("large")
        self._wanted: list[int] = []
        self._loaded: dict[tuple[int, int], QPixmap | str] = {}
        self.setAccessibleName(self.tr("Photo"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        thumbnails.arrived.connect(self.update)
        session.changed.connect(self.update)

    def show_row(self, row: int | None, coming: Iterable[int] = ()) -> None:
        """`coming` are decoded ahead of need."""
        self.row, self._wanted = row, [] if row is None else [row, *coming]
        self._loaded = {key: found for key, found in self._loaded.items() if key[0] in self._wanted}
        for each in self._wanted:
            self._thumbnails.get(each, STEP)
        self._load_next()
        self.update()

    def picture(self) -> QPixmap | None:
        if self.row is None:
            return None
        sizes = [(s, p) for (r, s), p in self._loaded.items() if r == self.row]
        large = max(sizes, key=lambda each: each[0])[1] if sizes else None
        return large if isinstance(large, QPixmap) else self._thumbnails.get(self.row, STEP)

    def frame(self) -> QRectF:
        """Where the picture is drawn."""
        pixmap, whole = self.picture(), QRectF(self.rect())
        return fitted(pixmap.width(), pixmap.height(), whole) if pixmap else whole

    def resizeEvent(self, event: QResizeEvent) -> None:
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
            if isinstance(problem := self._loaded.get((self.row, self._side())), str):
                text = self.tr("Original file: {problem}").format(problem=problem)
                shown.append(Badge(text, Look.NOTE, glyph="alert"))
            badges.draw_all(painter, shown, frame.adjusted(10, 10, -10, -10))

    def paint_over(self, painter: QPainter, frame: QRectF) -> None:
        """For subclasses."""

    def _side(self) -> int:
        return -(-round(max(self.width(), self.height()) * self.devicePixelRatioF()) // STEP) * STEP

    def _load_next(self) -> None:
        side, pictures = self._side(), self.session.library.pictures
        missing = [row for row in self._wanted if (row, side) not in self._loaded]
        if not missing or self._lane.pending:
            return

        def load() -> QImage | str:
            try:
                return as_image(pictures.large(missing[0], side))
            except Unreadable as error:
                return translated(error)

        self._lane.run(load, partial(self._store, (missing[0], side)))

    def _store(self, key: tuple[int, int], image: QImage | str) -> None:
        self._loaded[key] = QPixmap.fromImage(image) if isinstance(image, QImage) else image
        self._load_next()
        self.update()
