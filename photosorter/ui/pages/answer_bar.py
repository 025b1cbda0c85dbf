"""A button for each album, and None, under a large photo."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from photosorter.store.records import Album
from photosorter.ui.session.session import Session
from photosorter.ui.widgets import badges, theme
from photosorter.ui.widgets.controls import button, tab_through

GAP, NAME_WIDTH = 6, 110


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


def _width_of(line: list[QPushButton]) -> int:
    return sum(each.width() + GAP for each in line) - GAP


class AnswerBar(QWidget):
    """Takes the width that it is given, and as many centred lines as its buttons then need."""

    pressed = Signal(object)
    """An album's id, or None."""

    def __init__(self, session: Session, *last: QPushButton) -> None:
        super().__init__()
        self._session, self._last = session, last
        self._albums: tuple[Album, ...] | None = None
        self.buttons: dict[int | None, QPushButton] = {}
        for each in last:
            each.setParent(self)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        session.changed.connect(self._fill)
        self._fill()

    def show_checked(self, albums: Collection[int | None]) -> None:
        for album, each in self.buttons.items():
            each.setChecked(album in albums)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self._arrange()
        return super().event(event)

    def _arrange(self) -> None:
        shown = [each for each in (*self.buttons.values(), *self._last) if not each.isHidden()]
        height = max(each.sizeHint().height() for each in shown)
        lines: list[list[QPushButton]] = []
        for each in shown:
            each.resize(each.sizeHint().width(), height)
            if not lines or _width_of([*lines[-1], each]) > self.width():
                lines.append([])
            lines[-1].append(each)
        for number, line in enumerate(lines):
            left = (self.width() - _width_of(line)) // 2
            for each in line:
                each.move(left, number * (height + GAP))
                left += each.width() + GAP
        self.setFixedHeight(len(lines) * (height + GAP) - GAP)

    def _fill(self) -> None:
        if self._albums == self._session.albums:
            return
        self._albums = albums = self._session.albums
        for each in self.buttons.values():
            each.hide()
            each.deleteLater()
        self.buttons = {}
        for place, album in enumerate(albums, 1):
            cap = key_icon(str(place) if place < 10 else "", theme.album_colour(album.id))
            self._add(album.id, album.name, cap)
        self._add(None, self.tr("None"), key_icon("0"))
        tab_through(*self.buttons.values(), *self._last)

    def _add(self, album: int | None, name: str, cap: QIcon) -> None:
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, NAME_WIDTH)
        made = button(f" {short}", partial(self.pressed.emit, album), "answer", name=name)
        made.setIcon(cap)
        made.setCheckable(True)
        made.setParent(self)
        made.show()
        self.buttons[album] = made
