"""Small pictures for whatever is on screen, loaded off the GUI thread."""

from functools import partial

from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QImage, QPainter, QPixmap, QPixmapCache, QTransform

from photosorter.features.method import Pixels
from photosorter.photos.read import Unreadable
from photosorter.ui.session import Session

CACHE_KB = 96_000
# Painting asks again for whatever is still missing, so a short queue never serves stale rows.
IN_FLIGHT = 16
# Below this many device pixels, a half-size picture draws more smoothly than the whole one.
SMALL = 150


def as_image(pixels: Pixels) -> QImage:
    """With memory of its own, in the format that paints fastest."""
    height, width = pixels.shape[:2]
    view = QImage(pixels.data, width, height, pixels.strides[0], QImage.Format.Format_RGB888)
    return view.convertToFormat(QImage.Format.Format_RGB32)


def fitted(width: float, height: float, frame: QRectF) -> QRectF:
    scale = min(frame.width() / width, frame.height() / height)
    rect = QRectF(0, 0, width * scale, height * scale)
    rect.moveCenter(frame.center())
    return rect


def draw_filling(
    painter: QPainter,
    pixmap: QPixmap,
    rect: QRectF,
    radius: float,
    focus: tuple[float, float] = (0.5, 0.45),
) -> None:
    """Fill a rounded rectangle, keeping `focus` as near its middle as the picture allows."""
    scale = max(rect.width() / pixmap.width(), rect.height() / pixmap.height())
    width, height = pixmap.width() * scale, pixmap.height() * scale
    corner = rect.topLeft() + QPointF(
        min(0, max(rect.width() - width, rect.width() / 2 - focus[0] * width)),
        min(0, max(rect.height() - height, rect.height() / 2 - focus[1] * height)),
    )
    brush = QBrush(pixmap)
    brush.setTransform(QTransform(scale, 0, 0, scale, corner.x(), corner.y()))
    painter.setRenderHints(
        QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
    )
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(rect, radius, radius)


class Thumbnails(QObject):
    arrived = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._lane = session.bridge.lane("thumbnail", 2)
        self._loading: set[str] = set()
        self._failed: set[int] = set()
        session.scanning.advanced.connect(self._failed.clear)
        QPixmapCache.clear()  # rows of an earlier session were other photos
        QPixmapCache.setCacheLimit(CACHE_KB)

    def get(self, row: int, pixels: float) -> QPixmap | None:
        """The picture for about this many device pixels, or None while it loads."""
        small = pixels < SMALL
        key, pixmap = f"{row}-{small}", QPixmap()
        if QPixmapCache.find(key, pixmap):
            return pixmap
        if key not in self._loading and not self.failed(row) and len(self._loading) < IN_FLIGHT:
            self._loading.add(key)
            self._lane.run(partial(self._load, row, small), partial(self._store, key, row))
        return pixmap if QPixmapCache.find(f"{row}-{not small}", pixmap) else None

    def failed(self, row: int) -> bool:
        return row in self._failed or row in self._session.table.problems

    def _load(self, row: int, small: bool) -> QImage | None:
        try:
            image = as_image(self._session.library.pictures.small(row))
        except Unreadable:
            return None
        if small and min(image.width(), image.height()) > SMALL:
            fill = Qt.AspectRatioMode.KeepAspectRatioByExpanding
            return image.scaled(SMALL, SMALL, fill, Qt.TransformationMode.SmoothTransformation)
        return image

    def _store(self, key: str, row: int, image: QImage | None) -> None:
        self._loading.discard(key)
        if image is None:
            self._failed.add(row)
        else:
            QPixmapCache.insert(key, QPixmap.fromImage(image))
        self.arrived.emit()
