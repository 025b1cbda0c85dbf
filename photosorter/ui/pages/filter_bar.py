"""The filter bar: dates, folder and favourites, as one `Query` for the grid and for Export."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QWidget

from photosorter.library.model.folder_tree import Folder
from photosorter.library.model.query import EVERYTHING, Query
from photosorter.ui.pages.periods import Period, named_periods, whole_year
from photosorter.ui.session.contents import Contents
from photosorter.ui.translation import readable
from photosorter.ui.widgets import dates
from photosorter.ui.widgets.controls import (
    add_choice,
    ask,
    button,
    fields,
    filled_when_shown,
    literal,
    restyle,
    row,
    tip,
)

NARROWEST, WIDEST = 80, 190


class FilterBar(QWidget):
    changed = Signal()

    def __init__(self, contents: Contents) -> None:
        super().__init__()
        self._contents, self.query = contents, EVERYTHING
        self._period_name = ""
        self.dates = self._with_menu(self.tr("Filter by date"), "calendar", self._list_periods)
        self.folder = self._with_menu(self.tr("Filter by folder"), "folder", self._list_roots)
        self.favourites = button(
            " " + self.tr("Favourites"), self.toggle_favourites, "filter", glyph="heart"
        )
        self.favourites.setCheckable(True)
        self.kind = self._with_menu(self.tr("Photos or videos"), "video", self._list_kinds)
        self._clear = button("", self.clear, "quiet", glyph="close", name=self.tr("Clear filters"))
        self.setLayout(row(self.dates, self.folder, self.kind, self.favourites, self._clear, gap=6))
        contents.changed.connect(self._drop_lost_folder)
        contents.changed.connect(self._show)
        self._show()

    def clear(self) -> None:
        self.set_query(EVERYTHING)

    def set_period(self, period: Period | None, name: str = "") -> None:
        since, until = period or (None, None)
        self._period_name = name
        self.set_query(replace(self.query, since=since, until=until))

    def set_folder(self, folder: str | None) -> None:
        self.set_query(replace(self.query, folder=folder))

    def set_video(self, video: bool | None) -> None:
        self.set_query(replace(self.query, video=video))

    def toggle_favourites(self) -> None:
        self.set_query(replace(self.query, favourites=not self.query.favourites))

    def _drop_lost_folder(self) -> None:
        folder = self.query.folder
        if folder and not any(root.holds(folder) for root in self._contents.folders):
            self.set_folder(None)

    def set_query(self, query: Query) -> None:
        before, self.query = self.query, query
        self._show()
        if query != before:
            self.changed.emit()

    def _show(self) -> None:
        query = self.query
        span = dates.span(query.since, query.until) if query.since and query.until else ""
        self._caption(self.dates, span and (self._period_name or span), span, self.tr("Any date"))
        folder = readable(query.folder or "")
        name = os.path.basename(folder) or folder
        self._caption(self.folder, name, folder, self.tr("All folders"))
        kind = {True: self.tr("Videos"), False: self.tr("Photos"), None: ""}[query.video]
        self._caption(self.kind, kind, kind, self.tr("Any kind"))
        self.kind.setVisible(self._contents.has_videos or bool(kind))
        self.favourites.setChecked(query.favourites)
        self._clear.setVisible(query != EVERYTHING)

    def _caption(self, pill: QPushButton, chosen: str, in_full: str, otherwise: str) -> None:
        text = self.fontMetrics().elidedText(chosen, Qt.TextElideMode.ElideMiddle, WIDEST)
        pill.setText(literal(f" {text or otherwise}"))
        pill.setToolTip(in_full and tip(in_full))
        pill.setAccessibleDescription(in_full or otherwise)
        restyle(pill, on=bool(chosen))

    def _with_menu(self, name: str, glyph: str, fill: Callable[[QMenu], None]) -> QPushButton:
        made = button("", lambda: None, "filter", glyph=glyph, name=name)
        made.setMenu(menu := filled_when_shown(QMenu(made), fill))
        # The menu took the pointer, so the button would never hear that it has left.
        menu.aboutToHide.connect(lambda: made.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
        made.setMinimumWidth(NARROWEST)  # a long caption must not widen the window
        made.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        restyle(made, menu=True)
        return made

    def _list_kinds(self, menu: QMenu) -> None:
        for video, text in (
            (None, self.tr("Photos and videos")),
            (False, self.tr("Only photos")),
            (True, self.tr("Only videos")),
        ):
            add_choice(menu, text, partial(self.set_video, video), on=self.query.video is video)

    def _list_periods(self, menu: QMenu) -> None:
        def add(name: str, period: Period | None, note: str = "") -> None:
            on = (self.query.since, self.query.until) == (period or (None, None))
            add_choice(menu, f"{name}\t{note}", partial(self.set_period, period, name), on=on)

        add(self.tr("Any date"), None)
        menu.addSeparator()
        today = date.today()
        for name, period in named_periods(today, QLocale()).items():
            add(name, period, dates.span(*period))
        menu.addSeparator()
        for year in self._contents.years:
            if year not in (today.year, today.year - 1):
                add(str(year), whole_year(year))
        menu.addAction(self.tr("Other dates…"), self._ask_period)

    def _ask_period(self) -> None:
        today = date.today()
        ends = (
            dates.date_field(self.tr("From"), self.query.since or whole_year(today.year - 1)[0]),
            dates.date_field(self.tr("To"), self.query.until or today),
        )

        def show() -> None:
            since, until = sorted(map(dates.date_in, ends))
            self.set_period((since, until))

        ask(self, self.tr("Show photos between two dates"), fields(*ends), self.tr("Show"), show)

    def _list_roots(self, menu: QMenu) -> None:
        roots = self._contents.folders
        inside = roots[0].children if len(roots) == 1 else roots
        self._list_folders(None, self.tr("All folders"), inside, menu)

    def _list_folders(
        self, whole: str | None, text: str, inside: Sequence[Folder], menu: QMenu
    ) -> None:
        add_choice(menu, text, partial(self.set_folder, whole), on=self.query.folder == whole)
        menu.addSeparator()
        for folder in (each for each in inside if each.count):
            name = literal(readable(folder.name))
            if any(child.count for child in folder.children):
                all_of = self.tr("All of {folder}").format(folder=name)
                fill = partial(self._list_folders, folder.path, all_of, folder.children)
                menu.addMenu(filled_when_shown(QMenu(name, menu), fill))
            else:
                on = self.query.folder == folder.path
                add_choice(menu, name, partial(self.set_folder, folder.path), on=on)
