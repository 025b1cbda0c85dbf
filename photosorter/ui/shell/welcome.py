"""The first page: somewhere to drop a folder, and the recent ones."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QWidget

from photosorter.ui.translation import readable
from photosorter.ui.widgets import theme
from photosorter.ui.widgets.controls import button, column, empty, label, panel, row, tip

WIDTH = 540


def _from_home(folder: str) -> str:
    path = Path(folder)
    return str("~" / path.relative_to(Path.home())) if path.is_relative_to(Path.home()) else folder


class Welcome(QWidget):
    browse = Signal()
    opened = Signal(object)
    """A list of folders."""

    def __init__(self, *, knows_kinds: bool) -> None:
        super().__init__()
        icon = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        icon.setPixmap(theme.app_icon().pixmap(88, 88))
        self.choose = button(self.tr("Choose a folder…"), self.browse.emit, "primary")
        promise = self.tr("Your photos are never changed, and never leave this computer.")
        self.about = label(
            self.tr("Cats and dogs sort themselves. Any other album takes a few clicks.")
            if knows_kinds
            else self.tr("Click some examples for each album, and the rest sort themselves."),
            centred=True,
        )
        target = column(
            icon,
            label(self.tr("Drop a folder of photos here"), "hero", centred=True),
            self.about,
            10,
            row(None, self.choose, None),
            10,
            label(promise, "faint", centred=True),
            margin=32,
        )
        self._recent = column(gap=0)
        middle = panel("", column(panel("target", target), 10, self._recent))
        middle.setMinimumWidth(WIDTH)
        panel("page", column(None, row(None, middle, None), None, margin=20), self)
        self.setFocusProxy(self.choose)

    def show_recent(self, recent: Sequence[Sequence[str]]) -> None:
        empty(self._recent)
        if recent:
            self._recent.addWidget(panel("", row(label(self.tr("Recent"), "faint"), margin=8)))
        for folders in recent:
            text = readable("  +  ".join(map(_from_home, folders)))
            short = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, WIDTH - 60)
            made = button(f" {short}", partial(self.opened.emit, folders), "row", glyph="folder")
            made.setToolTip(tip(text))
            self._recent.addWidget(made)
