"""Small pictures for whatever is on screen, loaded off the GUI thread."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter, QPixmap, QPixmapCache

from photosorter.photos.pixels import Pixels
from photosorter.photos.read import Unreadable
from photosorter.ui.session.session import Session

# A cache that cannot hold all that is on screen would load the same pictures for ever. Each tile
# has its thumbnail, of up to seven times its area, and its painted form.
CACHE_KB, SCREENS = 48_000, 8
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


def painted(key: str, size: QSizeF, ratio: float, paint: Callable[[QPainter], object]) -> QPixmap:
    """What `paint` draws, from the cache if it can: copying pixels is ten times as quick."""
    key, pixmap = f"{key} {size.width()} {size.height()} {ratio}", QPixmap()
    if not QPixmapCache.find(key, pixmap):
        pixmap = QPixmap(math.ceil(size.width() * ratio), math.ceil(size.height() * ratio))
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            paint(painter)
        QPixmapCache.insert(key, pixmap)
    return pixmap


def draw_filling(
    painter: QPainter,
    pixmap: QPixmap,
    rect: QRectF,
    radius: float,
    focus: tuple[float, float] = (0.5, 0.45),
) -> None:
    """Fill a rounded rectangle, keeping `focus` as near its middle as the picture allows."""

    def paint(tile: QPainter) -> None:
        target = QRectF(QPointF(), rect.size())
        source = fitted(rect.width(), rect.height(), QRectF(pixmap.rect()))
        across, down = pixmap.width() - source.width(), pixmap.height() - source.height()
        source.moveTo(
            min(max(focus[0] * pixmap.width() - source.width() / 2, 0), across),
            min(max(focus[1] * pixmap.height() - source.height() / 2, 0), down),
        )
        tile.setRenderHint(QPainter.RenderHint.Antialiasing)
        tile.setPen(Qt.PenStyle.NoPen)
        tile.setBrush(Qt.GlobalColor.black)
        tile.drawRoundedRect(target, radius, radius)
        tile.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        tile.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        tile.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        tile.drawPixmap(target, pixmap, source)
        # Or a white page, or a night sky, would have no edge.
        tile.setRenderHint(QPainter.RenderHint.Antialiasing)
        tile.setPen(QColor(128, 128, 128, 60))
        tile.setBrush(Qt.BrushStyle.NoBrush)
        tile.drawRoundedRect(target.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)

    key, ratio = f"{pixmap.cacheKey()} {radius} {focus}", painter.device().devicePixelRatioF()
    painter.drawPixmap(rect.topLeft(), painted(key, rect.size(), ratio, paint))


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
        screen = QGuiApplication.primaryScreen()
        size = screen.size() * screen.devicePixelRatio()
        screens_kb = SCREENS * size.width() * size.height() * 4 // 1024
        QPixmapCache.setCacheLimit(max(CACHE_KB, screens_kb))

    def get(self, row: int, pixels: float) -> QPixmap | None:
        """The picture for about this many device pixels, or None while it loads."""
        small = pixels < SMALL
        photo = f"{row}-{self._session.table.marks(row).turn}"
        key, pixmap = f"{photo}-{small}", QPixmap()
        if QPixmapCache.find(key, pixmap):
            return pixmap
        if key not in self._loading and not self.failed(row) and len(self._loading) < IN_FLIGHT:
            self._loading.add(key)
            self._lane.run(partial(self._load, row, small), partial(self._store, key, row))
        return pixmap if QPixmapCache.find(f"{photo}-{not small}", pixmap) else None

    def failed(self, row: int) -> bool:
        return row in self._failed or self._session.table.problem(row) is not None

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
