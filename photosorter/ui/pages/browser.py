"""The page of thumbnails: one view's photos, which never move while the owner works on them."""

import os

import numpy as np
from PySide6.QtCore import QSettings, Qt, Signal

from photosorter.library.model import views
from photosorter.library.model.table import Rows
from photosorter.library.model.views import Kind, Order, View
from photosorter.ui.pages.answer_grid import AnswerGrid
from photosorter.ui.pages.hint import Hint
from photosorter.ui.pages.page import Page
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

SMALLEST, USUAL, LARGEST = 120, 190, 380
MOST_SIMILAR = 200


class Browser(Page):
    confirmed = Signal()
    why_toggled = Signal()
    exported = Signal()

    def __init__(self, session: Session, thumbnails: Thumbnails, settings: QSettings) -> None:
        super().__init__(session)
        self.view = View(Kind.ALL)
        self._settings, self._lane = settings, session.bridge.lane("arrange")
        self._like = ""
        self._rows: Rows | None = None
        """Every photo of the view, those under a stack too; None until it is arranged."""
        side = int(str(settings.value("tile", USUAL)))
        self.grid = AnswerGrid(session, thumbnails, self.tr("Photos"), side)
        self.hint = Hint(session)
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
            *(self._title, 2, self._count, None, self._confirm, self._refresh),
            *(self.order, 4, self.zoom, button(self.tr("Why?"), self.why_toggled.emit, "quiet")),
            button(self.tr("Export…"), self.exported.emit, "primary"),
        )
        top = column(header, self.hint, margin=(4, 0, 16, 0), gap=10)
        panel("page", column(top, self.grid, margin=(14, 14, 0, 0)), self)
        self.setFocusProxy(self.grid)
        self.order.currentIndexChanged.connect(self._reorder)
        self.zoom.valueChanged.connect(self._resize)
        self.grid.selectionModel().selectionChanged.connect(self._selection_changed)
        self.grid.selectionModel().currentChanged.connect(self.moved)
        self.grid.unstacked.connect(self._unstack)
        self.grid.pointer_left.connect(self._follow)
        session.changed.connect(self._follow)
        session.bursts_found.connect(self._stack_if_free)
        session.scanning.reported.connect(self._describe)

    @property
    def stacking(self) -> bool:
        return str(self._settings.value("stack", "true")).lower() == "true"

    def set_stacking(self, stacking: bool) -> None:
        self._settings.setValue("stack", stacking)
        self.arrange()

    def zoom_by(self, step: int) -> None:
        self.zoom.setValue(self.zoom.value() + step)

    def targets(self) -> list[int]:
        return self.grid.with_stacks(self.grid.selected().tolist())

    def current(self) -> int | None:
        return self.grid.current()

    def show_view(self, view: View) -> None:
        self.view, self.album, self._rows = view, view.album, None
        self.grid.belongs = None
        self.grid.show_rows(np.zeros(0, np.intp))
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
        sorting = session.sorting
        # A burst must not hide the doubtful shot that the owner came to check.
        stack = self.stacking and order is not Order.LEAST_SURE and not view.rows
        stack &= view.kind is not Kind.NEVER_SHARE

        def work() -> tuple[Rows, Rows, dict[int, list[int]]]:
            rows = views.arrange(session.table, sorting, view, order)
            tops = session.library.likeness.stack_tops(rows) if stack else rows
            stacks: dict[int, list[int]] = {}
            for top, shot in np.stack([tops, rows], axis=1)[tops != rows].tolist():
                stacks.setdefault(top, []).append(shot)
            return rows, rows[tops == rows], stacks

        self._lane.latest(work, lambda found: self._arranged(*found))
        self._describe()

    def _arranged(self, rows: Rows, tiles: Rows, stacks: dict[int, list[int]]) -> None:
        current = self.grid.current() if len(self.grid.selected()) else None
        self._rows = rows
        self._refresh.hide()
        self.grid.stacks = stacks
        self.grid.show_rows(tiles)
        if current is not None:
            self.grid.go_to(current)
        self._follow()

    def _is_free(self) -> bool:
        """Whether the photos can move without the owner losing their place."""
        grid = self.grid
        in_use = grid.underMouse() or grid.selectionModel().hasSelection() or grid.verticalOffset()
        return self.isVisible() and not in_use

    def _stack_if_free(self) -> None:
        if self.stacking and not self.view.rows and self.view.kind is not Kind.SIMILAR:
            (self.arrange if self._is_free() else self._refresh.show)()

    def _unstack(self, top: int) -> None:
        after = int(np.flatnonzero(self.grid.rows == top)[0]) + 1
        self.grid.show_rows(np.insert(self.grid.rows, after, self.grid.stacks.pop(top)))

    def _follow(self) -> None:
        """Newcomers join at the end, and leavers fade, until the owner refreshes."""
        session = self.session
        if self._rows is None or (self.album and not session.album(self.album)):
            return
        self.grid.belongs = belongs = views.members(session.table, session.sorting, self.view)
        rows = self._rows
        new = belongs.copy()
        new[rows] = False
        files_changed = not session.sorting.shown[rows].all() or (
            new.any() and (self.view.kind is Kind.ALL or not len(rows))
        )
        all_gone = not belongs[rows].any() and (self.view.kind is Kind.ALL or not len(rows))
        if files_changed and (all_gone or self._is_free()):
            if not self._lane.pending:
                self.arrange()
        elif new.any():
            added = np.flatnonzero(new)
            self._rows = np.concatenate([rows, added])
            self.grid.append_rows(added)
        if new.any() or not belongs[rows].all():
            self._refresh.show()
        self._describe()

    def _describe(self) -> None:
        session, kind = self.session, self.view.kind
        album = session.album(self.album)
        title, nothing = {
            Kind.ALL: (self.tr("All photos"), self.tr("There are no photos in this folder.")),
            Kind.ALBUM: (
                album.name if album else "",
                self.tr("Nothing here yet. In All photos, point at a photo and click this album."),
            ),
            Kind.NO_ALBUM: (self.tr("No album"), self.tr("No photo is outside the albums.")),
            Kind.NEVER_SHARE: (self.tr("Never share"), self.tr("No photo is held back.")),
            Kind.SLIPS: (self.tr("Possible slips"), self.tr("No answer looks like a slip.")),
            Kind.SIMILAR: (
                self.tr("Like {name}").format(name=self._like),
                self.tr("No other photo looks like this one."),
            ),
        }[kind]
        count = photos(session.tally.views.get(self.view, len(self.grid.rows)))
        if album and (unsure := session.tally.unsure[album.id]):
            count = self.tr("{photos}, {count} unsure").format(photos=count, count=number(unsure))
        if selected := len(self.grid.selected()):
            count = self.tr("{count} selected").format(count=number(selected))
        if self._lane.pending or not session.scanning.walked:
            nothing = self.tr("Looking for photos…")
        elif kind is Kind.ALL and session.scanning.problem:
            nothing = session.scanning.problem
        self._title.setText(title)
        self._count.setText(count)
        self._confirm.setVisible(bool(album and selected))
        self.order.setEnabled(kind is not Kind.SIMILAR)
        self.hint.show_for(self.view)
        if nothing != self.grid.placeholder:
            self.grid.placeholder = nothing
            self.grid.viewport().update()

    def _selection_changed(self) -> None:
        self._describe()
        self.moved.emit()

    def _reorder(self, index: int) -> None:
        self._settings.setValue("order", index)
        self.show_view(self.view)

    def _resize(self, side: int) -> None:
        self._settings.setValue("tile", side)
        self.grid.set_side(side)
