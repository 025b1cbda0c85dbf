"""Dragging photos: to an album as themselves, and out of the window as copies safe to share."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import (
    QByteArray,
    QCoreApplication,
    QEvent,
    QEventLoop,
    QMetaType,
    QMimeData,
    QObject,
    QPoint,
    QRectF,
    Qt,
    QUrl,
)
from PySide6.QtGui import QCursor, QDrag, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import draw_filling
from photosorter.ui.translation import readable, translated
from photosorter.ui.widgets import badges
from photosorter.ui.widgets.badges import Badge, Tone
from photosorter.ui.widgets.controls import message, number, photos

if TYPE_CHECKING:
    from photosorter.library.sharing.dragged_copies import DraggedCopies

OURS, FILES = "application/x-photosorter-rows", "text/uri-list"
# The other program waits while the copies are made. More than this is a job for Export.
MOST_COPIES = 50
MOST_NAMED = 10
SIDE = 84


class DraggedPhotos(QMimeData):
    """Makes its copies only once the pointer has left the window.

    Windows and macOS ask for the files as soon as any drag starts, and are told where they will be.
    """

    def __init__(self, session: Session, rows: list[int], seen: list[int]) -> None:
        """Only photos that the owner has `seen` are copied, not the shots stacked under them."""
        super().__init__()
        self.session, self.rows, self.seen = session, rows, seen
        self._started = False
        self._written: list[Path] | None = None

    def formats(self) -> list[str]:
        return [OURS, FILES] if len(self.seen) <= MOST_COPIES else [OURS]

    def retrieveData(self, mimetype: str, preferredType: QMetaType | QMetaType.Type) -> Any:
        if mimetype != FILES or FILES not in self.formats():
            return QByteArray()
        if QApplication.topLevelAt(QCursor.pos()) is None:
            self.write_copies()
        paths = self._copies.paths.values() if self._written is None else self._written
        return [QUrl.fromLocalFile(str(path)) for path in paths]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DragLeave:
            self.write_copies()
        return False

    def write_copies(self) -> None:
        """The window goes on painting meanwhile. Input waits, so no drop comes before its files."""
        if self._started or FILES not in self.formats():
            return
        self._started, waiting = True, QEventLoop()

        def finish(written: list[Path]) -> None:
            self._written = written
            waiting.quit()

        def fail(error: Exception) -> None:
            finish([])
            self.session.bridge.failed.emit(error)

        lane = self.session.bridge.lane("drag")
        lane.run(self._copies.write, finish, fail)
        waiting.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        lane.close(wait=True)
        self.session.bridge.lanes.remove(lane)

    def left_out(self) -> list[str]:
        """A line for each photo that another program was offered no copy of."""
        reasons, paths = self._copies.left_out if self._started else {}, self.session.table.paths
        return [
            f"{readable(os.path.basename(paths[row]))}: {translated(why)}"
            for row, why in reasons.items()
        ]

    @cached_property
    def _copies(self) -> "DraggedCopies":
        from photosorter.library.sharing.dragged_copies import DraggedCopies

        return DraggedCopies(self.session.library, self.session.sorting, self.seen)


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
    window = source.window().windowHandle()
    window.installEventFilter(dragged)  # Qt takes it off when it deletes the drag
    drag.exec(Qt.DropAction.CopyAction)
    if drag.target() is None and (lines := dragged.left_out()):
        title = QCoreApplication.translate("Dragging", "Left out of the drag: {photos}.")
        way = QCoreApplication.translate(
            "Dragging",
            "To send a screenshot, put it in an album yourself. Export can release others.",
        )
        detail = "\n".join([*lines[:MOST_NAMED], "", way])
        message(source, title.format(photos=photos(len(lines))), detail)
