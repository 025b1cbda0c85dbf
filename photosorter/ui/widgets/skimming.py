"""A video's tile: its length, and frames from all through it as the pointer crosses."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPixmap

from photosorter.photos.read import Unreadable
from photosorter.photos.video import clock
from photosorter.ui.session.thumbnails import as_image
from photosorter.ui.widgets import badges
from photosorter.ui.widgets.badges import Badge, Tone

if TYPE_CHECKING:
    from photosorter.ui.widgets.grid import PhotoGrid

REMEMBERED = 6  # videos, each of up to 7 MB
INSET, LINE = 5, 3
BUTTONS = 32  # high: among them the pointer is answering, so the tile shows its own frame
Frames = list[tuple[float, QPixmap]]


def length_of(seconds: float) -> str:
    return clock(max(seconds, 1))


class Skimming(QObject):
    def __init__(self, grid: "PhotoGrid") -> None:
        super().__init__(grid)
        self._grid, self._session = grid, grid.session
        self._lane = grid.session.bridge.lane("skim")
        self._frames: dict[tuple[int, int], Frames] = {}
        """By row and turn."""
        self._at: QPointF | None = None
        self._asked: tuple[int, int] | None = None
        grid.viewport().installEventFilter(self)

    def frame(self, row: int, tile: QRectF) -> tuple[float, QPixmap] | None:
        """The moment that the pointer is at, if it is on this tile, and its picture."""
        if self._at is None or not tile.adjusted(0, 0, 0, -BUTTONS).contains(self._at):
            return None
        frames = self._frames.get(self._key(row))
        share = (self._at.x() - tile.left()) / tile.width()
        return frames[min(int(share * len(frames)), len(frames) - 1)] if frames else None

    def paint(self, painter: QPainter, row: int, tile: QRectF) -> None:
        if not (seconds := self._session.table.durations([row]).item()):
            return
        inner = tile.adjusted(INSET, INSET, -INSET, -INSET)
        if self._at is None or not tile.contains(self._at):  # there the pointer brings up buttons
            badge = Badge(length_of(seconds), Tone.NOTE, glyph="play")
            if badges.flow([badge], QRectF(0, 0, 1000, 1000))[0].width() > inner.width():
                badge = Badge("", Tone.NOTE, glyph="play")
            (place,) = badges.flow([badge], inner)
            place.moveBottom(inner.bottom())
            badges.draw(painter, badge, place)
        elif shown := self.frame(row, tile):
            line = QRectF(inner.left(), tile.bottom() - BUTTONS - LINE, inner.width(), LINE)
            painter.fillRect(line, badges.SMOKE)
            line.setWidth(max(line.width() * min(shown[0] / seconds, 1), LINE))
            painter.fillRect(line, QColor(Qt.GlobalColor.white))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point_at(None)
        elif event.type() == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            self._point_at(None if event.buttons() else event.position())
        return False

    def _point_at(self, point: QPointF | None) -> None:
        grid = self._grid
        row = None if point is None else grid.row_at(point.toPoint())
        if row is None or not self._session.table.durations([row]).item():
            row, point = None, None
        for each in (self._at, point):
            if each is not None:
                grid.viewport().update(grid.visualRect(grid.indexAt(each.toPoint())))
        self._at = point
        if row is not None and (key := self._key(row)) not in (*self._frames, self._asked):
            self._asked = key
            self._lane.latest(partial(self._load, row), partial(self._store, key))

    def _key(self, row: int) -> tuple[int, int]:
        return row, self._session.table.marks(row).turn

    def _load(self, row: int) -> list[tuple[float, QImage]]:
        try:
            stills = self._session.library.pictures.strip(row)
        except Unreadable:  # its drive may be unplugged: the tile stays as it is
            return []
        return [(moment, as_image(pixels)) for moment, pixels in stills]

    def _store(self, key: tuple[int, int], images: list[tuple[float, QImage]]) -> None:
        if len(self._frames) >= REMEMBERED:
            del self._frames[next(iter(self._frames))]
        self._frames[key] = [(moment, QPixmap.fromImage(image)) for moment, image in images]
        self._grid.viewport().update()
