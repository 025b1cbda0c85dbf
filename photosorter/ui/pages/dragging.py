"""Dragging photos: to an album as themselves, and out of the window as copies safe to share."""

from typing import Any

from PySide6.QtCore import QByteArray, QMetaType, QMimeData, QPoint, QRectF, Qt, QUrl
from PySide6.QtGui import QDrag, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import draw_filling
from photosorter.ui.widgets import badges
from photosorter.ui.widgets.badges import Badge, Tone
from photosorter.ui.widgets.controls import number

OURS, FILES = "application/x-photosorter-rows", "text/uri-list"
# The other program waits while the copies are made. More than this is a job for Export.
MOST_COPIES = 50
SIDE = 84


class DraggedPhotos(QMimeData):
    """Makes its copies only if another program asks for files."""

    def __init__(self, session: Session, rows: list[int], seen: list[int]) -> None:
        """Only photos that the owner has `seen` are copied, not the shots stacked under them."""
        super().__init__()
        self.session, self.rows, self.seen = session, rows, seen
        self._urls: list[QUrl] | None = None

    def formats(self) -> list[str]:
        return [OURS, FILES] if len(self.seen) <= MOST_COPIES else [OURS]

    def retrieveData(self, mimetype: str, preferredType: QMetaType | QMetaType.Type) -> Any:
        from photosorter.library.export import loose_copies

        if mimetype != FILES or FILES not in self.formats():
            return QByteArray()
        if self._urls is None:
            copies = loose_copies(self.session.library, self.seen)
            self._urls = [QUrl.fromLocalFile(str(copy)) for copy in copies]
        return self._urls


def start_drag(source: QWidget, dragged: DraggedPhotos, picture: QPixmap | None) -> None:
    drag = QDrag(source)
    drag.setMimeData(dragged)
    ratio = source.devicePixelRatioF()
    ghost = QPixmap(round(SIDE * ratio), round(SIDE * ratio))
    ghost.setDevicePixelRatio(ratio)
    ghost.fill(Qt.GlobalColor.transparent)
    with QPainter(ghost) as painter:
        if picture:
            draw_filling(painter, picture, QRectF(0, 0, SIDE, SIDE), 8)
        badges.draw_all(
            painter, [Badge(number(len(dragged.seen)), Tone.NOTE)], QRectF(4, 4, SIDE, SIDE)
        )
    drag.setPixmap(ghost)
    drag.setHotSpot(QPoint(-8, -8))
    drag.exec(Qt.DropAction.CopyAction)
