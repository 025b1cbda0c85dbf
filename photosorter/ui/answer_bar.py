"""A button for each album, and None, under a large photo."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from photosorter.store.records import Album
from photosorter.ui import badges, theme
from photosorter.ui.session import Session
from photosorter.ui.widgets import button, empty

IN_A_LINE, NAME_WIDTH = 6, 110


def key_icon(key: str, colour: QColor | None = None) -> QIcon:
    """A key cap, which also says how to press the button from the keyboard."""
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    font = badges.font()
    font.setPixelSize(44)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour or QColor("#6b6e76"))
        painter.drawRoundedRect(QRectF(pixmap.rect()), 16, 16)
        painter.setPen(QColor("white"))
        painter.setFont(font)
        painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, key)
    return QIcon(pixmap)


class AnswerBar(QWidget):
    pressed = Signal(object)
    """An album's id, or None."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._albums: tuple[Album, ...] | None = None
        self.buttons: dict[int | None, QPushButton] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        session.changed.connect(self._fill)
        self._fill()

    def show_checked(self, albums: Collection[int | None]) -> None:
        for album, each in self.buttons.items():
            each.setChecked(album in albums)

    def _fill(self) -> None:
        if self._albums == self._session.albums:
            return
        self._albums = albums = self._session.albums
        empty(self._grid)
        self.buttons = {}
        for place, album in enumerate(albums, 1):
            cap = key_icon(str(place) if place < 10 else "", theme.album_colour(album.id))
            self._add(album.id, album.name, cap)
        self._add(None, self.tr("None"), key_icon("0"))

    def _add(self, album: int | None, name: str, cap: QIcon) -> None:
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, NAME_WIDTH)
        made = button(f" {short}", partial(self.pressed.emit, album), "answer", name=name)
        made.setIcon(cap)
        made.setCheckable(True)
        self._grid.addWidget(made, *divmod(len(self.buttons), IN_A_LINE))
        self.buttons[album] = made
