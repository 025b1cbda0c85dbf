"""Groups: the kinds of photo in the folder, each one click from being an album."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QScrollArea, QWidget

from photosorter.library.model.table import Rows
from photosorter.library.model.views import Kind, View
from photosorter.ui.pages.page import Page
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails
from photosorter.ui.widgets.controls import (
    ask_name,
    button,
    column,
    empty,
    label,
    literal,
    panel,
    photos,
    row,
    squeezable,
)
from photosorter.ui.widgets.grid import Strip

TYPICAL, AS_BUTTONS = 6, 3


class Groups(Page):
    named = Signal(object)
    """The `View` of the album that a group became."""

    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__(session)
        self._thumbnails, self._lane = thumbnails, session.bridge.lane("groups")
        self._cards, self._grouped = column(gap=12), 0
        self.status = squeezable(label(role="faint"))
        scroll = QScrollArea(widgetResizable=True)
        scroll.setAccessibleName(self.tr("Groups"))
        scroll.setWidget(panel("sheet", column(self._cards, None, margin=(0, 0, 8, 14))))
        header = row(label(self.tr("Groups"), "title"), 6, self.status, None)
        panel("page", column(header, scroll, margin=(18, 16, 4, 0), gap=12), self)
        session.learned.connect(self._find_if_grown)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._find()

    def _find_if_grown(self) -> None:
        grown = self.session.sorting.judged.sum() > 2 * self._grouped
        if grown and self.isVisible() and not self._lane.pending and not self.underMouse():
            self._find()

    def _find(self) -> None:
        self.status.setText(self.tr("Finding photos that look alike…"))
        self._lane.latest(self.session.library.likeness.groups, self._show)

    def _show(self, groups: list[Rows]) -> None:
        known = len(self.session.sorting.shown)
        self._grouped = sum(map(len, groups))
        self.status.setText(
            self.tr("Choose an album for a group, and the photos shown become its examples.")
            if groups
            else self.tr("Groups appear once some photos have been analysed.")
        )
        empty(self._cards)
        for rows in groups:
            self._cards.addWidget(self._card(rows[rows < known]))

    def _card(self, rows: Rows) -> QWidget:
        session, typical = self.session, rows[:TYPICAL]
        strip = Strip(session, self._thumbnails, self.tr("Typical photos"), TYPICAL)
        strip.show_rows(typical)
        name = partial(self._name, typical.tolist())
        buttons = [button(a.name[:24], partial(name, a.name)) for a in session.albums[:AS_BUTTONS]]
        if others := session.albums[AS_BUTTONS:]:
            buttons.append(more := button(self.tr("Another album") + "    ", lambda: None))
            more.setMenu(menu := QMenu(more))
            for album in others:
                menu.addAction(literal(album.name), partial(name, album.name))
        ask = partial(ask_name, self, self.tr("New album"), "", name)
        header = row(4, label(photos(len(rows)), "heading"), None, *buttons)
        header.addWidget(button(self.tr("New album…"), ask, glyph="plus"))
        return panel("card", column(header, strip, margin=10, gap=6))

    def _name(self, rows: list[int], name: str) -> None:
        self.session.edit(
            lambda editor: editor.add_album(name, rows),
            lambda album: self.named.emit(View(Kind.ALBUM, album.id)),
        )
