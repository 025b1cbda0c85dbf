"""The files that were left out, each with its reason."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from photosorter.photos.finding.walk import Skipped
from photosorter.ui.pages.page import Page
from photosorter.ui.session.session import Session
from photosorter.ui.translation import readable, translated
from photosorter.ui.widgets.controls import (
    button,
    column,
    label,
    number,
    panel,
    row,
    squeezable,
    tip,
)

MOST_LISTED = 1000


class SkippedPage(Page):
    revealed = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._skipped: list[Skipped] = []
        self._lane = session.bridge.lane("skipped")
        self.status = squeezable(label(role="faint"))
        self.files = QTreeWidget()
        self.files.setRootIsDecorated(False)
        self.files.setUniformRowHeights(True)
        self.files.setAccessibleName(self.tr("Skipped files"))
        self.files.setHeaderLabels([self.tr("File"), self.tr("Why")])
        self.files.setColumnWidth(0, 320)
        self.files.setStyleSheet("QTreeView::item { padding: 5px 2px }")
        self.files.itemActivated.connect(self._reveal)
        retry = button(self.tr("Try again"), session.scanning.start)
        header = row(label(self.tr("Skipped"), "title"), 6, self.status, None, retry)
        panel("page", column(header, self.files, margin=(18, 14, 16, 14), gap=12), self)
        self.setFocusProxy(self.files)
        session.changed.connect(self._load)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        if self.isVisible():
            self._lane.latest(self.session.library.skipped, self._show)

    def _show(self, skipped: list[Skipped]) -> None:
        library, note = self.session.library, ""
        if len(skipped) > MOST_LISTED:
            note = self.tr("The first {shown} of {count}.")
            note = note.format(shown=number(MOST_LISTED), count=number(len(skipped)))
        self.status.setText(note if skipped else self.tr("Nothing was skipped."))
        if skipped == self._skipped:
            return
        self._skipped = skipped
        self.files.clear()
        for path, reason in skipped[:MOST_LISTED]:
            why = translated(reason)
            item = QTreeWidgetItem(self.files, [readable(library.relative(path)), why])
            item.setToolTip(0, tip(readable(path)))
            item.setToolTip(1, tip(why))

    def _reveal(self, item: QTreeWidgetItem) -> None:
        if (place := self.files.indexOfTopLevelItem(item)) < min(len(self._skipped), MOST_LISTED):
            self.revealed.emit(self._skipped[place].path)
