"""Export: see what will go, take photos out, write the albums, open the folder."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSettings, Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QProgressBar, QScrollArea, QTabBar, QWidget

from photosorter.errors import PhotoSorterError
from photosorter.learn.albums.answers import Verdict
from photosorter.library.choice import Chosen, choose, without
from photosorter.library.export import plan_export, write_export
from photosorter.library.runtime.progress import Stage
from photosorter.share.plan import Plan
from photosorter.share.write import Outcome
from photosorter.store.records import Marks
from photosorter.ui.export.form import ExportForm
from photosorter.ui.export.preview import ExportPreview
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails
from photosorter.ui.translation import readable, translated
from photosorter.ui.widgets.controls import (
    button,
    column,
    data_size,
    label,
    literal,
    number,
    panel,
    photos,
    row,
    tab_through,
)

MOST_NOTES = 3


class ExportDialog(QDialog):
    """Works on the guesses as they were when it opened, so what it shows is what goes."""

    def __init__(
        self, session: Session, thumbnails: Thumbnails, settings: QSettings, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._session, self._sorting = session, session.sorting
        self._lane = session.bridge.lane("export")
        self._chosen: Chosen | None = None
        self._plan: Plan | None = None
        self._out: dict[tuple[int, int], Marks] = {}
        """For each album and row that was taken out, the photo's marks before that."""
        self._writing = self._waiting = False
        self._wait = QTimer(self, singleShot=True, interval=50)
        self._wait.timeout.connect(self._begin_when_sorted)
        self.setWindowTitle(self.tr("Export albums"))
        self.form, self.preview = ExportForm(session, settings), ExportPreview(session, thumbnails)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName(self.tr("Albums to export"))
        self.summary, self.notes = label(role="heading", wrap=True), label(role="faint", wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(self.tr("Progress"))
        self.cancel = button(self.tr("Cancel"), self._cancel)
        self.go = button(self.tr("Export"), self._write, "primary")
        self.go.setShortcut("Ctrl+Return")
        self.retry = button(self.tr("Try again"), self._begin_when_sorted, "primary")
        self.open_folder = button(self.tr("Open folder"), self._open_folder, "primary")
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(self.form)
        scroll.setFixedWidth(320)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        how = label(self.tr("Least sure first. Click a photo that does not belong."), "faint")
        shown = panel("page", column(self.tabs, row(6, how), self.preview, margin=(10, 4, 0, 0)))
        words = column(self.summary, self.notes, self._bar, gap=3)
        foot = row(words, 16, self.cancel, self.go, self.retry, self.open_folder)
        foot.setStretch(0, 1)
        layout = column(row(shown, scroll, gap=16), foot, margin=16, gap=12)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.resize(1040, 640)
        self.form.changed.connect(self._choose)
        self.tabs.currentChanged.connect(self._show_album)
        self.preview.toggled.connect(self._toggle)

    def begin(self, album: int | None, selection: list[int]) -> None:
        self._out, self._chosen = {}, None
        self.form.reset(album, selection)
        tab_through(self.preview, *self.form.albums.values(), self.form.which)
        self._show_album()
        self.open()
        self._begin_when_sorted()

    def done(self, result: int) -> None:
        self._lane.cancel()
        self._wait.stop()
        self._plan, self._chosen, self._writing = None, None, False
        super().done(result)

    def _begin_when_sorted(self) -> None:
        session = self._session
        self._waiting = session.saving or (session.learning and not session.scanning.analysing)
        if not self._waiting:
            self._sorting = session.sorting
            self._choose()
        elif self.isVisible():
            self._set_state(self.tr("Taking a closer look at the doubtful photos…"), busy=True)
            self._wait.start()

    def _choose(self) -> None:
        if self._waiting:  # `_sorting` is still that of the last export
            return
        self._set_state(self.tr("Choosing the photos…"), busy=True)
        work = partial(choose, self._session.library, self._sorting, self.form.choice())
        self._lane.latest(work, self._show_chosen, self._fail)

    def _show_chosen(self, chosen: Chosen) -> None:
        self._chosen, current = chosen, self.tabs.tabData(self.tabs.currentIndex())
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for album in chosen.rows:
            self.tabs.setTabData(self.tabs.addTab(""), album)
        filled = [album for album, rows in chosen.rows.items() if len(rows)]
        if filled:
            self.tabs.setCurrentIndex(
                list(chosen.rows).index(current if current in filled else filled[0])
            )
        self.tabs.blockSignals(False)
        self._make_plan()
        self._show_album()

    def _make_plan(self) -> None:
        if self._chosen is None:
            return
        sorting = without(self._sorting, self._out)
        rows = {
            album: own[~np.isin(own, [each for which, each in self._out if which == album])]
            for album, own in self._chosen.rows.items()
        }
        for index, (album, own) in enumerate(rows.items()):
            name = sorting.albums[sorting.column(album)].name
            self.tabs.setTabText(index, literal(f"{name[:30]}  {number(len(own))}"))
        self._set_state(self.tr("Checking the destination…"), busy=True)
        form, library = self.form, self._session.library
        wanted = form.destination, form.choice(), form.options(), self._lane.progress(self._report)

        def work() -> tuple[Plan, int, int]:
            plan = plan_export(library, sorting, rows, *wanted)
            return plan, plan.estimated_bytes, sum(copy.changed for copy in plan.copies)

        self._lane.latest(work, lambda made: self._show_plan(*made), self._fail)

    def _show_plan(self, plan: Plan, size: int, changed: int) -> None:
        total, removed = len(plan.copies), len(plan.removals)
        summary = self.tr("{photos}, about {size}.").format(
            photos=photos(total), size=data_size(size)
        )
        if removed or changed != total:
            update = self.tr("Adds or updates {added} and removes {removed}.")
            summary += " " + update.format(added=number(changed), removed=number(removed))
        self._set_state(summary if total or removed else self.tr("There is nothing to export."))
        self._plan = plan
        self.go.setEnabled(bool(total or removed))
        self._note(self._left_out() + plan.warnings)
        self._show_crops()

    def _left_out(self) -> list[str]:
        if self._chosen is None:
            return []
        counts = (
            (self._chosen.unsure, self.tr("{count} unsure")),
            (self._chosen.waiting, self.tr("{count} not yet analysed")),
            (self._chosen.never_share, self.tr("{count} marked never to share")),
        )
        parts = ", ".join(text.format(count=number(count)) for count, text in counts if count)
        return [self.tr("Left out: {what}.").format(what=parts)] if parts else []

    def _show_album(self) -> None:
        album = self.tabs.tabData(self.tabs.currentIndex())
        rows = self._chosen.rows.get(album) if self._chosen else None
        self.preview.show_rows(np.zeros(0, np.intp) if rows is None else rows)
        self.preview.placeholder = self.tr("No photos go from this album.") if self._chosen else ""
        self.preview.taken_out = {each for which, each in self._out if which == album}
        if rows is not None:
            verdicts = self._sorting.verdicts[rows, self._sorting.column(album)]
            self.preview.unsure = set(rows[verdicts == Verdict.UNSURE].tolist())
        self._show_crops()

    def _show_crops(self) -> None:
        album, plan = self.tabs.tabData(self.tabs.currentIndex()), self._plan
        if not self.form.choice().crop:
            self.preview.crops = {}
        elif plan:
            items = (i for each in plan.albums if each.album.id == album for i in each.album.items)
            self.preview.crops = {item.source: item.crop for item in items}
        self.preview.viewport().update()

    def _toggle(self, shown: int) -> None:
        album, session = self.tabs.tabData(self.tabs.currentIndex()), self._session
        if self._writing:
            return
        if (before := self._out.pop((album, shown), None)) is not None:
            session.edit(lambda editor: editor.take_back(shown, album, before))
        else:
            self._out[album, shown] = session.table.marks(shown)
            session.edit(lambda editor: editor.reject([shown], album))
        self.preview.taken_out ^= {shown}
        self.preview.viewport().update()
        self._make_plan()

    def _write(self) -> None:
        if plan := self._plan:
            self.form.remember()
            self._set_state(self.tr("Exporting…"), busy=True, writing=True)
            report = self._lane.progress(self._report)
            work = partial(write_export, self._session.library, plan, report)
            self._lane.latest(work, partial(self._finish, plan), self._fail)

    def _finish(self, plan: Plan, outcome: Outcome) -> None:
        text = self.tr("Done: {photos} in {folder}.")
        count = photos(len(plan.copies) - len(outcome.failed))
        self._set_state(text.format(photos=count, folder=readable(str(plan.destination))))
        failed = self.tr("Could not copy {file}: {reason}.")
        self._note(
            [failed.format(file=f, reason=translated(r)) for f, r in outcome.failed]
            + outcome.warnings
        )
        self.cancel.setText(self.tr("Close"))
        self.go.hide()
        self.open_folder.show()
        self.open_folder.setFocus()

    def _cancel(self) -> None:
        if self._writing:
            self._make_plan()  # replaces the writing, and says what is left to do
        else:
            self.reject()

    def _fail(self, error: Exception) -> None:
        self._set_state(translated(error))
        self.go.hide()
        self.retry.show()
        if not isinstance(error, PhotoSorterError):
            self._session.bridge.failed.emit(error)

    def _report(self, stage: Stage, done: int, total: int) -> None:
        text = self.tr("Exporting: {done} of {total}")
        if stage is not Stage.EXPORTING:
            text = self.tr("Finding the subjects: {done} of {total}")
        self.summary.setText(text.format(done=number(done), total=number(total)))
        self._bar.setRange(0, total)
        self._bar.setValue(done)

    def _set_state(self, summary: str, *, busy: bool = False, writing: bool = False) -> None:
        self._plan, self._writing = None, writing
        self.summary.setText(summary)
        self.notes.hide()
        self._bar.setRange(0, 0)
        self._bar.setVisible(busy)
        self.form.setEnabled(not writing)
        self.cancel.setText(self.tr("Stop") if writing else self.tr("Cancel"))
        self.go.setEnabled(False)
        self.go.show()
        self.retry.hide()
        self.open_folder.hide()

    def _note(self, lines: list[str]) -> None:
        if (more := len(lines) - MOST_NOTES) > 0:
            lines = [*lines[:MOST_NOTES], self.tr("And {count} more.").format(count=number(more))]
        self.notes.setText("\n".join(map(translated, lines)))
        self.notes.show()

    def _open_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self.form.destination)))
        self.accept()
