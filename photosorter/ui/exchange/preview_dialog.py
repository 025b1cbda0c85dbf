"""What the two dialogs share: a preview, work in the background, and one button that acts."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QLayout, QProgressBar, QTreeWidget, QWidget

from photosorter.library.runtime.progress import Phase, Progress
from photosorter.ui.session.session import Session
from photosorter.ui.translation import translated
from photosorter.ui.widgets.controls import button, column, label, row

T = TypeVar("T")


def listing(name: str, *headings: str) -> QTreeWidget:
    """Its first column takes the room that the others leave."""
    tree = QTreeWidget()
    tree.setObjectName("listing")
    tree.setAccessibleName(name)
    tree.setUniformRowHeights(True)
    tree.setRootIsDecorated(False)
    tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    tree.setHeaderLabels(headings)
    tree.header().setStretchLastSection(False)
    tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return tree


class PreviewDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.session = session
        self._lane = session.bridge.lane("exchange")
        self.summary = label(wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self.finished.connect(lambda: self._lane.cancel())

    def lay_out(
        self, title: str, about: str, preview: QLayout, verb: str, act: Callable[[], object]
    ) -> None:
        self.setWindowTitle(title)
        self.cancel = button(self.tr("Cancel"), self.reject)
        self.go = button(verb, act, "primary")
        self.go.setDefault(True)
        keeps_its_room = self._bar.sizePolicy()
        keeps_its_room.setRetainSizeWhenHidden(True)
        self._bar.setSizePolicy(keeps_its_room)
        footer = row(self.summary, self.cancel, self.go)
        footer.setStretch(0, 1)
        heading = label(title, "title"), label(about, "faint", wrap=True)
        self.setLayout(column(*heading, 4, preview, self._bar, footer, margin=20))
        self.resize(760, 520)

    def work(self, job: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        """Closing the dialog, or asking for other work, stops it."""
        progress = self._lane.progress(self._show_progress)

        def finish(result: T) -> None:
            self._bar.hide()
            done(result)

        def fail(error: Exception) -> None:
            self._bar.hide()
            self.summary.setText(translated(error))
            self.session.bridge.failed.emit(error)

        self._bar.setRange(0, 0)
        self._bar.show()
        self._lane.latest(lambda: job(progress), finish, fail)

    def _show_progress(self, phase: Phase, done: int, total: int) -> None:
        self._bar.setRange(0, total)
        self._bar.setValue(done)
