"""The export dialog's tabs: each album's photos, what is held back, and the files."""

from collections.abc import Collection, Sequence

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from photosorter.learn.albums.answers import Verdict
from photosorter.library.choice import Chosen
from photosorter.library.model.sorting import Sorting
from photosorter.library.model.table import Rows
from photosorter.share.plan import Plan
from photosorter.ui.export.files import FileList, KeptCopies, Line
from photosorter.ui.export.preview import ExportPreview, HeldBack
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails
from photosorter.ui.widgets.controls import column, label, literal, number, panel

HELD_BACK, FILES = "held back", "files"
Pairs = Collection[tuple[int, int]]
"""Of album id and row."""
NO_ROWS: Rows = np.zeros(0, np.intp)


class ExportContents(QWidget):
    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__()
        self._sorting = session.sorting
        self._rows: dict[int, Rows] = {}
        self._skipped: Pairs = ()
        self._rejected: Pairs = ()
        self._plan: Plan | None = None
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName(self.tr("Albums to export"))
        self._hint = label(role="faint", wrap=True)
        self.preview, self.held = ExportPreview(session, thumbnails), HeldBack(session, thumbnails)
        self.kept, self.kept_note = KeptCopies(session), label(role="heading", wrap=True)
        self.files, self._pages = FileList(), QStackedWidget()
        self._earlier = panel("", column(self.kept_note, self.kept, margin=(6, 0, 6, 8), gap=4))
        for page in (panel("", column(self.preview, self._earlier)), self.held, self.files):
            self._pages.addWidget(page)
        self._hint.setContentsMargins(6, 0, 10, 0)
        panel("page", column(self.tabs, self._hint, self._pages, margin=(10, 4, 0, 0)), self)
        self.tabs.currentChanged.connect(self._show_tab)
        self.clear()

    @property
    def album(self) -> int | None:
        """Whose tab is open."""
        tab = self.tabs.tabData(self.tabs.currentIndex())
        return tab if isinstance(tab, int) else None

    def clear(self) -> None:
        self._rows = {}
        self.show_plan(None)
        self._set_tabs({}, None)

    def show_chosen(
        self, sorting: Sorting, chosen: Chosen, skipped: Pairs, rejected: Pairs, *, in_place: bool
    ) -> None:
        """With `in_place`, no tile moves, and photos that have come in go at the end."""
        self._sorting, self._skipped, self._rejected = sorting, skipped, rejected
        earlier, self._rows = self._rows if in_place else {}, {}
        tabs: dict[int | str, str] = {}
        for album, rows in chosen.rows.items():
            out = sorted({row for which, row in (*skipped, *rejected) if which == album})
            rows = np.concatenate([np.array(out, np.intp), rows])
            before = earlier.get(album, NO_ROWS)
            self._rows[album] = np.append(
                before[np.isin(before, rows)], rows[~np.isin(rows, before)]
            )
            name = sorting.albums[sorting.column(album)].name[:30]
            tabs[album] = f"{name}  {number(len(chosen.rows[album]))}"
        self.held.show_rows(NO_ROWS)
        self.held.holds = {r: hold for own in chosen.held_back.values() for r, hold in own.items()}
        self.held.show_rows(np.array(list(self.held.holds), np.intp))
        if held := len(self.held.holds):
            tabs[HELD_BACK] = self.tr("Held back  {count}").format(count=number(held))
        tabs[FILES] = self.tr("Files")
        filled = [album for album, rows in self._rows.items() if len(rows)]
        current = self.tabs.tabData(self.tabs.currentIndex())
        stays = current in tabs and (current in filled or current not in self._rows)
        self._set_tabs(tabs, current if stays else next(iter(filled), None))

    def show_plan(self, plan: Plan | None, lines: Sequence[Line] = ()) -> None:
        self._plan = plan
        self.files.show_lines(lines)
        self._show_plan()

    def _set_tabs(self, tabs: dict[int | str, str], current: int | str | None) -> None:
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for key, text in tabs.items():
            self.tabs.setTabData(self.tabs.addTab(literal(text)), key)
        self.tabs.setCurrentIndex(0 if current is None else list(tabs).index(current))
        self.tabs.blockSignals(False)
        self._show_tab()

    def _show_tab(self) -> None:
        tab, album, preview = self.tabs.tabData(self.tabs.currentIndex()), self.album, self.preview
        rows = NO_ROWS if album is None else self._rows[album]
        if len(preview.rows) and np.array_equal(preview.rows, rows[: len(preview.rows)]):
            preview.insert_rows(len(preview.rows), rows[len(preview.rows) :])  # the focus stays
        else:
            preview.show_rows(rows)
        coming = self.tr("The photos that will go appear here.")
        preview.placeholder = coming if tab is None else self.tr("No photos go from this album.")
        if album is not None:
            place = self._sorting.column(album)
            preview.album_name = self._sorting.albums[place].name
            preview.skipped = {row for which, row in self._skipped if which == album}
            preview.rejected = {row for which, row in self._rejected if which == album}
            preview.unsure = set(
                rows[self._sorting.verdicts[rows, place] == Verdict.UNSURE].tolist()
            )
        self._pages.setCurrentIndex({HELD_BACK: 1, FILES: 2}.get(tab, 0))
        self._hint.setText(self._hint_for(tab))
        self._show_plan()

    def _hint_for(self, tab: int | str | None) -> str:
        if tab == HELD_BACK:
            return self.tr(
                "These look like a screenshot, a document, or a photo that you never share, "
                "or may show what you cropped out in another program. "
                "They stay here unless you release them (R)."
            )
        if tab == FILES:
            return self.tr("Every file that this export writes or removes, and why.")
        hint = self.tr(
            "Least sure first. Click a photo to leave it out this time. "
            "“Not {album}” (N) also teaches the album."
        )
        return "" if tab is None else hint.format(album=self.preview.album_name)

    def _show_plan(self) -> None:
        albums = self._plan.albums if self._plan else []
        own = [each for each in albums if each.album.id == self.album]
        self.preview.crops = {i.source: i.crop for each in own for i in each.album.items}
        self.preview.viewport().update()
        kept = [kept for each in own for kept in each.kept]
        note = self.tr("Earlier copies that stay in the folder: {count}")
        self.kept_note.setText(note.format(count=number(len(kept))))
        self.kept.show_kept(kept)
        self._earlier.setVisible(bool(kept))
