"""The page of thumbnails: one view's photos, which never move while the owner works on them."""

import os
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QResizeEvent

from photosorter.library.model import views
from photosorter.library.model.query import EVERYTHING, Query
from photosorter.library.model.table import Rows
from photosorter.library.model.views import Kind, Order, View
from photosorter.ui.pages.answer_grid import AnswerGrid
from photosorter.ui.pages.filter_bar import FilterBar
from photosorter.ui.pages.hint import Hint
from photosorter.ui.pages.page import Page
from photosorter.ui.pages.search_box import SearchBox
from photosorter.ui.pages.timeline import Timeline, timeline
from photosorter.ui.session.contents import Contents
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails
from photosorter.ui.translation import readable
from photosorter.ui.widgets.controls import (
    button,
    column,
    combo,
    label,
    number,
    panel,
    photos,
    row,
    slider,
    squeezable,
)
from photosorter.ui.widgets.scrubber import Scrubber

SMALLEST, USUAL, LARGEST = 90, 165, 380
MOST_SIMILAR = 200
AROUND_TOOLS = 50  # margins and gaps


class Browser(Page):
    confirmed = Signal()
    why_toggled = Signal()
    exported = Signal()

    def __init__(
        self, session: Session, thumbnails: Thumbnails, contents: Contents, settings: QSettings
    ) -> None:
        super().__init__(session)
        self.view = View(Kind.ALL)
        self._settings, self._lane = settings, session.bridge.lane("arrange")
        self._like = ""
        self._rows: Rows | None = None
        """Every photo of the view, those under a stack too; None until it is arranged."""
        self._timeline: Timeline | None = None
        self._redated = False
        side = int(str(settings.value("tile", USUAL)))
        self.grid = AnswerGrid(session, thumbnails, self.tr("Photos"), side)
        self.scrubber = Scrubber(self.grid)
        self.grid.setVerticalScrollBar(self.scrubber)
        self.hint, self.filters = Hint(session), FilterBar(contents)
        self.search = SearchBox(session, self.filters, lambda: self.view)
        self._title, self._count = squeezable(label(role="title")), squeezable(label(role="faint"))
        self._confirm = button(self.tr("Confirm"), self.confirmed.emit)
        self._refresh = button(self.tr("Refresh"), self.arrange, "quiet")
        self.order = combo(
            self.tr("Order"),
            {
                self.tr("Newest first"): Order.NEWEST,
                self.tr("Oldest first"): Order.OLDEST,
                self.tr("By name"): Order.NAME,
                self.tr("Least sure first"): Order.LEAST_SURE,
            },
        )
        self.order.setCurrentIndex(int(str(settings.value("order", 0))))
        self.order.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.zoom = slider(self.tr("Thumbnail size"), SMALLEST, LARGEST, side)
        self.zoom.setFixedWidth(80)
        self.zoom.setSingleStep(30)
        header = row(
            *(self._title, 2, self._count, None, self._confirm, self._refresh, self.search),
            button(self.tr("Why?"), self.why_toggled.emit, "quiet"),
            button(self.tr("Export…"), self.exported.emit, "primary"),
        )
        self._size = panel("", row(4, label(self.tr("Size"), "faint"), self.zoom))
        tools = row(self.filters, None, self.order, self._size)
        tools.setStretch(1, 1)
        top = column(header, tools, self.hint, margin=(3, 0, 16, 0))
        panel("page", column(top, self.grid, margin=(15, 12, 0, 0), gap=4), self)
        self.filters.changed.connect(self._show_again)
        for changed in (self.filters.changed, contents.changed):
            changed.connect(self._fit_tools, Qt.ConnectionType.QueuedConnection)
        self.search.refined.connect(self._refine)
        self.search.left.connect(self.grid.setFocus)
        session.searching.reported.connect(self._describe)
        self.setFocusProxy(self.grid)
        self.order.currentIndexChanged.connect(self._reorder)
        self.zoom.valueChanged.connect(self._resize)
        self.grid.selectionModel().selectionChanged.connect(self._selection_changed)
        self.grid.selectionModel().currentChanged.connect(self.moved)
        self.grid.unstacked.connect(self._unstack)
        # Everything moves in a scroll anyway.
        self.scrubber.valueChanged.connect(self.reshape, Qt.ConnectionType.QueuedConnection)
        self.grid.pointer_left.connect(self._follow)
        session.changed.connect(self._follow)
        session.scanning.advanced.connect(self._check_dates)
        session.bursts_found.connect(self._stack_if_free)
        session.scanning.reported.connect(self._describe)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tools()

    def _fit_tools(self) -> None:
        """The filters' names need the room more than a slider that the View menu repeats."""
        needed = sum(each.sizeHint().width() for each in (self.filters, self.order, self._size))
        self._size.setVisible(self.width() >= needed + AROUND_TOOLS)

    @property
    def stacking(self) -> bool:
        return str(self._settings.value("stack", "true")).lower() == "true"

    def set_stacking(self, stacking: bool) -> None:
        self._settings.setValue("stack", stacking)
        self.arrange()

    def zoom_by(self, steps: int) -> None:
        self.zoom.setValue(self.zoom.value() + steps * self.zoom.singleStep())

    def targets(self) -> list[int]:
        return self.grid.with_stacks(self.seen())

    def seen(self) -> list[int]:
        return list(self.grid.selected().tolist())

    def current(self) -> int | None:
        return self.grid.current()

    def query(self) -> Query:
        """What the page shows, for an export."""
        albums = None if self.album is None else (self.album,)
        return replace(self.view.query, albums=albums, rows=self.view.rows or None)

    def show_view(self, view: View) -> None:
        """As far as the filter bar lets it through."""
        self.view = replace(view, query=self.filters.query)
        self.album = self.grid.album = view.album
        self._rows = self.grid.belongs = None
        self.grid.show_rows(np.zeros(0, np.intp))
        self.search.search()
        self.arrange()

    def show_similar(self, photo: int | str) -> None:
        library = self.session.library
        path = photo if isinstance(photo, str) else self.session.table.paths[photo]
        self._like = readable(os.path.basename(path))
        self.show_view(View(Kind.SIMILAR))

        def fail(error: Exception) -> None:
            self._describe()
            self.session.bridge.failed.emit(error)

        self._lane.latest(
            lambda: library.likeness.similar(photo, MOST_SIMILAR)[0],
            lambda rows: self.show_view(View(Kind.SIMILAR, rows=tuple(rows.tolist()))),
            fail,
        )
        self._describe()

    def arrange(self) -> None:
        """Put the view in order afresh."""
        session, view, order = self.session, self.view, self.order.currentData()
        # A burst must not hide the doubtful shot that the owner came to check, or a favourite.
        stack = self.stacking and order is not Order.LEAST_SURE and not view.rows
        stack &= view.kind is not Kind.NEVER_SHARE and not view.query.favourites
        stack &= not view.query.words  # the shot that was asked for by name must be in sight
        work = partial(timeline, session.library, session.sorting, view, order, stack=stack)
        self._lane.latest(work, self._arranged)
        self._describe()

    def _arranged(self, made: Timeline) -> None:
        current = self.grid.current() if len(self.grid.selected()) else None
        self._rows, self._timeline = made.rows, made
        self._check_dates()
        self._refresh.hide()
        self.grid.stacks = made.stacks
        self.grid.show_rows(made.tiles, made.sections)
        if current is not None:
            self.grid.go_to(current)
        self._follow()

    def _refine(self) -> None:
        self.view = replace(self.view, query=self.filters.query)
        if self._rows is None or not len(self._rows) or self._is_free():
            self.arrange()
        else:
            self._follow()

    def _check_dates(self) -> None:
        self._redated = self._timeline is not None and self._timeline.outdated(self.session.table)

    def _is_free(self, *, even_scrolled: bool = False) -> bool:
        """Whether the photos can move without the owner losing their place."""
        grid = self.grid
        in_use = grid.pointed_at() or grid.selectionModel().hasSelection()
        return self.isVisible() and not in_use and (even_scrolled or not grid.verticalOffset())

    def _stack_if_free(self) -> None:
        if self.stacking and not self.view.rows and self.view.kind is not Kind.SIMILAR:
            (self.arrange if self._is_free() else self._refresh.show)()

    def _unstack(self, top: int) -> None:
        after = int(np.flatnonzero(self.grid.rows == top)[0]) + 1
        self.grid.insert_rows(after, np.array(self.grid.stacks.pop(top)))

    def _follow(self) -> None:
        """Newcomers join at the end, and leavers fade, until the owner refreshes."""
        session = self.session
        if self._rows is None or (self.album and not session.album(self.album)):
            return
        self.grid.belongs = belongs = views.members(session.table, session.sorting, self.view)
        rows = self._rows
        new = belongs.copy()
        new[rows] = False
        query = self.view.query
        whole = self.view.kind is Kind.ALL and not (query.favourites or query.words)
        follows_files = whole or not len(rows)
        gone = not (session.sorting.shown | belongs)[rows].all()
        files_changed = gone or (new.any() and follows_files)
        all_gone = follows_files and not belongs[rows].any()
        # Dates come as photos are read. Following each would keep the whole page shuffling.
        stale = files_changed or (self._redated and not session.scanning.analysing)
        if (files_changed and all_gone) or (stale and self._is_free(even_scrolled=gone)):
            if not self._lane.pending:
                self.arrange()
        elif new.any():
            self._append(rows, np.flatnonzero(new))
        if new.any() or self._redated or not belongs[rows].all():
            self._refresh.show()
        if not self.grid.pointed_at():
            self.reshape()
        self._describe()

    def reshape(self) -> None:
        grid = self.grid
        if self.session.scanning.analysing:  # so that what is in sight gets its shape first
            self.session.table.hurry(grid.rows[grid.in_sight()].tolist())
        if grid.misshapen():
            grid.reshape()

    def _append(self, rows: Rows, added: Rows) -> None:
        grid, title = self.grid, None
        if self._timeline and len(rows) == len(self._timeline.rows):
            title = self.tr("More matches") if self.view.query.words else self.tr("Just added")
        elif len(grid.rows) - 1 in grid.in_sight():
            title = ""  # joining the last line would resize it
        self._rows = np.concatenate([rows, added])
        grid.insert_rows(len(grid.rows), added, title)

    def _describe(self) -> None:
        session, kind, words = self.session, self.view.kind, self.view.query.words
        album = session.album(self.album)
        folder = readable(os.path.basename(self.view.query.folder or ""))
        title, nothing = {
            Kind.ALL: (
                folder or self.tr("All photos"),
                self.tr("There are no photos in this folder."),
            ),
            Kind.ALBUM: (
                album.name if album else "",
                self.tr("Nothing here yet. In All photos, point at a photo and click this album."),
            ),
            Kind.NO_ALBUM: (self.tr("No album"), self.tr("No photo is outside the albums.")),
            Kind.NEVER_SHARE: (self.tr("Never share"), self.tr("No photo is held back.")),
            Kind.SLIPS: (self.tr("Possible slips"), self.tr("No answer looks like a slip.")),
            Kind.GROUP: (self.tr("Photos that look alike"), self.tr("These photos are gone.")),
            Kind.NEW: (self.tr("New since last time"), self.tr("No photo is new.")),
            Kind.SIMILAR: (
                self.tr("Like {name}").format(name=self._like),
                self.tr("No other photo looks like this one."),
            ),
        }[kind]
        if album and session.fills_itself(album):
            nothing = self.tr("No photo has been found for this album so far.")
        if self.view.query == Query(favourites=True) and kind is Kind.ALL:
            nothing = self.tr("No favourites yet. Point at a photo and click its heart.")
        elif words:
            nothing = self.tr("No photo here matches “{words}”.").format(words=words.text)
        elif self.view.query != EVERYTHING:
            nothing = self.tr("No photo here matches the filters.")
        selected = len(self.grid.selected())
        searching = words and (session.searching.exploring or not len(words.scores))
        if self._lane.pending or searching or not session.scanning.walked:
            nothing = self.tr("Looking for photos…")
        elif kind is Kind.ALL and session.scanning.problem:
            nothing = session.scanning.problem
        self._title.setText(title)
        chosen = self.tr("{count} selected").format(count=number(selected))
        self._count.setText(chosen if selected else self._counted())
        self._confirm.setVisible(bool(album and selected))
        self.order.setEnabled(kind is not Kind.SIMILAR)
        self.order.setVisible(not words)  # the best matches come first
        self.hint.show_for(self.view)
        if nothing != self.grid.placeholder:
            self.grid.placeholder = nothing
            self.grid.viewport().update()

    def _counted(self) -> str:
        session, belongs = self.session, self.grid.belongs
        if belongs is None:
            return ""
        count, unsure = int(belongs.sum()), 0
        if (album := self.album) and session.album(album):
            unsure = int((belongs & ~session.sorting.members(album)[: len(belongs)]).sum())
        text, whole = photos(count - unsure), session.tally.views.get(View(self.view.kind, album))
        if whole and self.view.query != EVERYTHING:
            text = self.tr("{count} of {photos}")
            text = text.format(count=number(count - unsure), photos=photos(whole))
        if unsure:
            text = self.tr("{photos}, {count} unsure").format(photos=text, count=number(unsure))
        return text

    def _show_again(self) -> None:
        if self.view.kind is Kind.SIMILAR and not self.view.rows and self._lane.pending:
            return  # the search will show its photos through the filters as they are then
        self.show_view(self.view)

    def _selection_changed(self) -> None:
        self._describe()
        self.moved.emit()

    def _reorder(self, index: int) -> None:
        self._settings.setValue("order", index)
        self._show_again()

    def _resize(self, side: int) -> None:
        self._settings.setValue("tile", side)
        self.grid.set_line_height(side)
