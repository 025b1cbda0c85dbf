"""Groups: the kinds of photo in the folder, each one click from being an album."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLabel, QMenu, QScrollArea, QWidget

from photosorter.library.model.table import Rows
from photosorter.library.model.views import Kind, View
from photosorter.message import Message
from photosorter.ui.pages.page import Page
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails
from photosorter.ui.translation import translated
from photosorter.ui.widgets.controls import (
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

TYPICAL, AS_BUTTONS, HEIGHT = 8, 3, 130
# A group is offered for about this many photos, up to a screenful or so; more can be asked for.
PHOTOS_EACH, AT_FIRST, MOST = 25, 12, 60


class Groups(Page):
    opened = Signal(object)
    """The `View` of a group, or of the album that it joined."""
    album_wanted = Signal(object, str)
    """The rows that a new album should start with, and a name for it."""

    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__(session)
        self._thumbnails, self._lane = thumbnails, session.bridge.lane("groups")
        self._cards, self._grouped = column(gap=12), 0
        self.status = squeezable(label(role="faint"))
        self._count = 0
        self._shown_for: object = None
        self._more = button(self.tr("More groups"), lambda: self._find(2 * self._count))
        self._naming = session.bridge.lane("group names", awaited=False)
        self._titles: list[tuple[Rows, QLabel]] = []
        self._offer = button(self.tr("Name the groups…"), session.searching.want_model, "quiet")
        scroll = QScrollArea(widgetResizable=True)
        scroll.setAccessibleName(self.tr("Groups"))
        scroll.setWidget(panel("sheet", column(self._cards, None, margin=(0, 0, 8, 14))))
        title = label(self.tr("Groups"), "title")
        header = row(title, 6, self.status, None, self._offer, self._more, 8)
        panel("page", column(header, scroll, margin=(18, 16, 4, 0), gap=12), self)
        session.learned.connect(self._find_if_grown)
        session.searching.model_arrived.connect(self._find_names)

    def showEvent(self, event: QShowEvent) -> None:
        """Back from a group, the list is as it was left, unless something has changed."""
        if not event.spontaneous() and self._shown_for != self._basis():
            self._find()
        else:
            self._find_names()

    def hideEvent(self, event: QHideEvent) -> None:
        self._naming.cancel()

    def _basis(self) -> object:
        sorting = self.session.sorting
        steps = len(self.session.library.editor.done)
        return sorting.albums, steps, (sorting.shown & sorting.judged).tobytes()

    def _find_if_grown(self) -> None:
        grown = self.session.sorting.judged.sum() > 2 * self._grouped
        if grown and self.isVisible() and not self._lane.pending and not self.underMouse():
            self._find()

    def _find(self, at_least: int = 2) -> None:
        usual = min(int(self.session.sorting.judged.sum()) // PHOTOS_EACH, AT_FIRST)
        find = partial(self.session.library.likeness.groups, min(max(at_least, usual), MOST))
        self._shown_for = self._basis()
        self._more.setEnabled(False)
        self.status.setText(self.tr("Finding photos that look alike…"))
        self._lane.latest(find, self._show)

    def _show(self, groups: list[Rows]) -> None:
        known = len(self.session.sorting.shown)
        self._grouped, self._count = sum(map(len, groups)), len(groups)
        self._more.setEnabled(len(groups) < min(MOST, self._grouped // TYPICAL))
        self.status.setText(
            self.tr("Choose an album for a group, and the photos shown become its examples.")
            if groups
            else self.tr("Groups appear once some photos have been analysed.")
        )
        empty(self._cards)
        self._titles = []
        for rows in (each[each < known] for each in groups):
            if len(rows):
                self._cards.addWidget(self._card(rows))
        self._find_names()

    def _find_names(self) -> None:
        """One group after another, from the top."""
        searching, finder = self.session.searching, self.session.library.finder
        self._offer.setVisible(not searching.in_use)
        groups = [rows for rows, _ in self._titles]
        progress, post = self._naming.progress(), self._naming.poster(self._show_name)

        def work() -> None:
            for place, rows in enumerate(groups):
                post((place, finder.name_of(rows, progress)))

        self._naming.cancel()
        if searching.in_use and self.isVisible():
            self._naming.latest(work)
            searching.used()

    def _show_name(self, named: tuple[int, Message | None]) -> None:
        title = self._titles[named[0]][1]
        title.setText(translated(named[1] or ""))
        title.setVisible(bool(named[1]))
        self.session.searching.used()

    def _card(self, rows: Rows) -> QWidget:
        session, typical = self.session, rows[:TYPICAL]
        strip = Strip(session, self._thumbnails, self.tr("Typical photos"), HEIGHT)
        strip.show_rows(typical)

        def open_group() -> None:
            self.opened.emit(View(Kind.GROUP, rows=tuple(rows.tolist())))

        strip.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        strip.clicked.connect(open_group)
        strip.activated.connect(open_group)
        see_all = button(self.tr("See all"), open_group, "quiet")
        held = [a.name for a in session.albums if session.sorting.members(a.id)[rows].mean() > 0.5]
        text = self.tr("mostly in {albums}").format(albums=", ".join(held)) if held else ""
        mostly = squeezable(label(text, "faint"))
        name = partial(self._name, typical.tolist())
        buttons = [button(a.name[:24], partial(name, a.name)) for a in session.albums[:AS_BUTTONS]]
        if others := session.albums[AS_BUTTONS:]:
            buttons.append(more := button(self.tr("Another album") + "    ", lambda: None))
            more.setMenu(menu := QMenu(more))
            for album in others:
                menu.addAction(literal(album.name), partial(name, album.name))
        title = label(role="heading")
        title.hide()
        self._titles.append((rows, title))

        def ask() -> None:
            self.album_wanted.emit(typical.tolist(), title.text())

        header = row(4, title, label(photos(len(rows))), mostly, see_all, None, *buttons)
        header.addWidget(button(self.tr("New album…"), ask, glyph="plus"))
        return panel("card", column(header, strip, margin=10, gap=6))

    def _name(self, rows: list[int], name: str) -> None:
        self.session.edit(
            lambda editor: editor.add_album(name, rows),
            lambda album: self.opened.emit(View(Kind.ALBUM, album.id)),
        )
