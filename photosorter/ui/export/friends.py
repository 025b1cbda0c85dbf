"""The sidebar's friends, each with how many photos are new to them."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QPushButton, QScrollArea, QSizePolicy, QWidget

from photosorter.errors import PhotoSorterError
from photosorter.library.core import Library
from photosorter.library.model.sorting import Sorting
from photosorter.ui.session.session import Session
from photosorter.ui.widgets.controls import button, column, empty, label, number, panel, row

# Counting asks the catalogue about every photo sent, so it waits for a pause in the changes.
QUIET_MS = 600
MOST_IN_SIGHT = 3.5


class FriendList(QWidget):
    """Hidden until an export has been made for somebody."""

    chosen = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._lane = session, session.bridge.lane("friends", awaited=False)
        self.counts: dict[str, int | None] = {}
        """By name. None where they cannot be counted."""
        self._buttons: dict[str, tuple[QPushButton, QLabel]] = {}
        self._list = column(gap=0)
        self._area = QScrollArea(widgetResizable=True)
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.setWidget(panel("side", self._list))
        heading = row(14, label(self.tr("Friends"), "section"), gap=0)
        self.setLayout(column(10, heading, self._area, gap=4))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._quiet = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._quiet.timeout.connect(self.refresh)
        session.changed.connect(self._quiet.start)
        self.hide()

    def refresh(self) -> None:
        self._lane.latest(partial(_count, self._session.library, self._session.sorting), self._show)

    def _show(self, counts: dict[str, int | None]) -> None:
        if list(counts) != list(self.counts):
            empty(self._list)
            self._buttons = {name: self._add(name) for name in counts}
        self.counts = counts
        for name, (line, news) in self._buttons.items():
            count = counts[name]
            news.setText(self.tr("{count} new").format(count=number(count)) if count else "")
            line.setAccessibleDescription(news.text())
            height = line.sizeHint().height()
            self._area.setFixedHeight(round(height * min(len(counts), MOST_IN_SIGHT)))
        self.setVisible(bool(counts))

    def _add(self, name: str) -> tuple[QPushButton, QLabel]:
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 100)
        about = self.tr("Send {name} what is new").format(name=name)
        line = button(f" {short}", partial(self.chosen.emit, name), "row", glyph="send", name=about)
        line.setObjectName("under-list")
        line.setLayout(row(None, news := label(role="heading"), margin=(0, 0, 10, 0)))
        line.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        line.addAction(self.tr("Forget this friend, and what they were sent")).triggered.connect(
            lambda: self._forget(name)
        )
        self._list.addWidget(line)
        return line, news

    def _forget(self, name: str) -> None:
        forget = self._session.library.catalogue.exports.forget_friend
        self._lane.run(partial(forget, name), lambda _: self.refresh())


def _count(library: Library, sorting: Sorting) -> dict[str, int | None]:
    from photosorter.library.sharing.friends import friends, new_photos  # not needed to start

    counts: dict[str, int | None] = {}
    for friend in friends(library):
        counts[friend.name] = None
        with suppress(PhotoSorterError):  # the dialog says why, should they be chosen
            counts[friend.name] = new_photos(library, sorting, friend)
    return counts
