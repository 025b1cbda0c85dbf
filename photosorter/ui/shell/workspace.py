"""An open library: the sidebar, whichever page it leads to, and the Why panel."""

from functools import cached_property
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget

from photosorter.library.model.query import EVERYTHING, Query
from photosorter.library.model.views import Kind, View
from photosorter.ui.pages.browser import Browser
from photosorter.ui.pages.groups import Groups
from photosorter.ui.pages.page import Page
from photosorter.ui.pages.review import Review
from photosorter.ui.pages.skipped import SkippedPage
from photosorter.ui.pages.viewer import Viewer
from photosorter.ui.pages.why import Why
from photosorter.ui.session.contents import Contents
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails
from photosorter.ui.shell.sidebar import Sidebar
from photosorter.ui.widgets.reveal import reveal

if TYPE_CHECKING:
    from photosorter.ui.export.dialog import ExportDialog


class Workspace(QSplitter):
    navigated = Signal()

    def __init__(self, session: Session, settings: QSettings) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._session, self._settings = session, settings
        self._thumbnails = thumbnails = Thumbnails(session)
        self.contents = contents = Contents(session)
        self.sidebar, self.why = Sidebar(session, thumbnails, contents), Why(session, thumbnails)
        self.browser = Browser(session, thumbnails, contents, settings)
        self.viewer, self.review = Viewer(session, thumbnails), Review(session, thumbnails)
        self.groups, self.skipped = Groups(session, thumbnails), SkippedPage(session)
        self._pages, self._view = QStackedWidget(), View(Kind.ALL)
        for page in (self.browser, self.viewer, self.review, self.groups, self.skipped):
            self._pages.addWidget(page)
            page.moved.connect(self._explain)
        for part in (self.sidebar, self._pages, self.why):
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        self.setSizes([230, 1000, 310])
        self.why.setVisible(str(settings.value("why")).lower() == "true")
        self.sidebar.views.chosen.connect(self.go)
        self.sidebar.folders.chosen.connect(self.show_folder)
        self.browser.filters.changed.connect(self._mark)
        self.sidebar.friends.chosen.connect(lambda name: self.export_dialog.begin_for(name))
        self.sidebar.views.clicked.connect(self._clicked)
        self.sidebar.folders.clicked.connect(lambda: self.page().setFocus())
        self.browser.grid.opened.connect(self._open_large)
        self.browser.hint.review.connect(self.review_photos)
        self.viewer.closed.connect(self.toggle_large)
        self.groups.opened.connect(self.go)
        self.skipped.revealed.connect(reveal)
        for toggled in (self.browser.why_toggled, self.viewer.why_toggled):
            toggled.connect(self.toggle_why)
        for exported in (self.browser.exported, self.review.exported):
            exported.connect(self.export)
        session.changed.connect(self._leave_deleted_album)

    @cached_property
    def export_dialog(self) -> "ExportDialog":
        from photosorter.ui.export.dialog import ExportDialog  # brings the image libraries

        dialog = ExportDialog(self._session, self._thumbnails, self._settings, self)
        dialog.exported.connect(self.sidebar.friends.refresh)
        return dialog

    def page(self) -> Page:
        return cast(Page, self._pages.currentWidget())

    def go(self, view: View) -> None:
        others = {Kind.REVIEW: self.review, Kind.GROUPS: self.groups, Kind.SKIPPED: self.skipped}
        if view.kind is Kind.ALL:
            self.browser.filters.set_folder(None)
        if view.kind not in others:
            self.browser.show_view(view)
        self._view = view
        self._turn_to(others.get(view.kind, self.browser))

    def show_folder(self, folder: str) -> None:
        self._view = View(Kind.ALL)
        self.browser.filters.set_query(Query(folder=folder))  # all that the tree has counted
        self.browser.show_view(self._view)
        self._turn_to(self.browser)

    def step(self, way: int) -> None:
        views = self.sidebar.views
        self.go(views.lines[(views.currentRow() + way) % len(views.lines)].view)

    def review_photos(self) -> None:
        self.go(View(Kind.REVIEW))

    def toggle_large(self) -> None:
        shown = self.page().current()
        if self.page() is self.viewer:
            self._turn_to(self.browser)
            if shown is not None and shown not in self.browser.grid.selected():
                self.browser.grid.go_to(shown)
                self.browser.grid.show_current()
        elif self.page() is self.browser and len(rows := self.browser.grid.rows):
            self._open_large(int(rows[0]) if shown is None else shown)

    def toggle_zoom(self) -> None:
        if self.page() is self.browser:
            self.toggle_large()
        if (page := self.page()) is self.viewer or page is self.review:
            page.canvas.toggle_zoom()

    def mark_subject(self) -> None:
        if self.page() is self.browser:
            self.toggle_large()
        if self.page() is self.viewer and self._session.library.subjects.available:
            self.viewer.mark_button.click()

    def find_similar(self, path: str | None = None) -> None:
        if (photo := path or self.page().current()) is not None:
            self.browser.show_similar(photo)
            self._view = self.browser.view
            self._turn_to(self.browser)

    def search(self) -> None:
        if self.page() is self.viewer:
            self.toggle_large()
        elif self.page() is not self.browser:
            self.go(View(Kind.ALL))
        self.browser.search.begin()

    def toggle_why(self) -> None:
        self.why.setVisible(self.why.isHidden())
        self._settings.setValue("why", not self.why.isHidden())

    def export(self) -> None:
        selection = self.browser.targets() if self.page() is self.browser else []
        browsing = self.page() in (self.browser, self.viewer)
        self.export_dialog.begin(self.browser.query() if browsing else EVERYTHING, selection)

    def _clicked(self) -> None:
        if self.page() is self.viewer:
            self.toggle_large()
        self.page().setFocus()

    def _open_large(self, shown: int) -> None:
        self.viewer.open(self.browser.grid.rows, shown, self.browser.album)
        self._turn_to(self.viewer)

    def _turn_to(self, page: Page) -> None:
        in_sidebar = [
            each for each in (self.sidebar.views, self.sidebar.folders) if each.hasFocus()
        ]
        self._pages.setCurrentWidget(page)
        (in_sidebar[0] if in_sidebar else page).setFocus()
        self._mark()
        self._explain()
        self.navigated.emit()

    def _mark(self) -> None:
        """In the sidebar. A folder's photos are marked there, and not as all photos."""
        filtered = self.page() in (self.browser, self.viewer)
        folder = self.browser.filters.query.folder if filtered else None
        self.sidebar.views.mark(None if folder and self._view.kind is Kind.ALL else self._view)
        self.sidebar.folders.mark(folder)

    def _explain(self) -> None:
        self.why.follow(self.page().current(), self.page().album)

    def _leave_deleted_album(self) -> None:
        if self.browser.album is not None and not self._session.album(self.browser.album):
            self.viewer.album = None
            self.go(View(Kind.ALL))
