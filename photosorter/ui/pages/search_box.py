"""The search box. Its words are one more of the filter bar's conditions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QToolButton

from photosorter.library.model import views
from photosorter.library.model.query import Found
from photosorter.library.model.views import View
from photosorter.store.album_rows import LONGEST_TEXT
from photosorter.ui.pages.filter_bar import FilterBar
from photosorter.ui.session.session import Session
from photosorter.ui.widgets.controls import tip
from photosorter.ui.widgets.theme import glyph_icon

TYPING_MS = 400
# During a scan, the likeliest photos are looked for again once there are this many times as many.
GROWN = 1.5


class SearchBox(QLineEdit):
    refined = Signal()
    """The filter bar's query has the same words, and newer results."""
    left = Signal()
    """The owner is done typing, and the keys belong to the photos again."""

    def __init__(self, session: Session, filters: FilterBar, view: Callable[[], View]) -> None:
        super().__init__(clearButtonEnabled=True, maxLength=LONGEST_TEXT)
        self._session, self._searching = session, session.searching
        self._filters, self._view = filters, view
        self._asked, self._explored_of, self._behind = "", 0, False
        self.setObjectName("search")
        self.setAccessibleName(self.tr("Search"))
        self.setPlaceholderText(self.tr("Search"))
        about = self.tr("What a photo shows, in English, or a file, folder or album name (Ctrl+F)")
        self.setToolTip(tip(about))
        self.addAction(glyph_icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        names = self.tr("Clear the search"), self.tr("Search")  # in the order they were made
        for icon, name in zip(self.findChildren(QToolButton), names, strict=True):
            icon.setAccessibleName(name)
        self._typing = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._typing.timeout.connect(self._apply)
        self.textEdited.connect(lambda text: self._typing.start() if text else self._apply())
        filters.changed.connect(self._follow_filters)
        self._searching.found.connect(self._take)
        self._searching.model_arrived.connect(self.search)
        self._searching.stale.connect(self._search_again)
        self._searching.reported.connect(self._catch_up)
        session.learned.connect(self._search_again)

    def begin(self) -> None:
        self.setFocus()
        self.selectAll()

    def finish(self) -> None:
        self.clear()
        self._apply()

    def search(self) -> None:
        """For the filter bar's words, if it has any, in the view that is shown."""
        session, view = self._session, self._view()
        if not (words := view.query.words):
            self._searching.cancel()
            return
        self._explored_of = int(session.sorting.judged.sum())
        wider = replace(view, query=replace(view.query, words=None))
        among = partial(views.members, session.table, session.sorting, wider)
        self._searching.ask(words.text, session.sorting, among)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._searching.warm_up()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down):
            super().keyPressEvent(event)
            return
        self._apply()
        self.left.emit()
        if self._asked:
            self._searching.want_model(once=True)

    def _apply(self) -> None:
        self._typing.stop()
        if (text := " ".join(self.text().split())) != self._asked:
            self._asked = text
            words = Found(text) if text else None
            self._filters.set_query(replace(self._filters.query, words=words))

    def _follow_filters(self) -> None:
        if self._asked and not self._filters.query.words:
            self._asked = ""
            self.clear()

    def _search_again(self) -> None:
        """Albums have changed, or more photos can be searched."""
        words, sorting = self._filters.query.words, self._session.sorting
        self._behind = bool(words and self._searching.busy)
        if not words or self._behind:
            return
        if sorting.judged.sum() > GROWN * self._explored_of:
            self.search()
        else:
            self._searching.ask(words.text, sorting, None)

    def _catch_up(self) -> None:
        if self._behind:
            self._search_again()

    def _take(self, found: Found) -> None:
        old, rows = self._filters.query.words, len(found.scores)
        if not old or old.text != found.text:
            return
        if len(old.scores) != rows or not np.array_equal(old.matches(rows), found.matches(rows)):
            self._filters.query = replace(self._filters.query, words=found)
            self.refined.emit()
