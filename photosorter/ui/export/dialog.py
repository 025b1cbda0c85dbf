"""Export: see what will go, take photos out, write the albums, open the folder."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QLocale, QSettings, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QProgressBar, QScrollArea, QWidget

from photosorter.errors import PhotoSorterError
from photosorter.library.answers.editor import Editor
from photosorter.library.choice import Choice, Chosen, choose
from photosorter.library.export import ExportPlan, plan_export, write_export
from photosorter.library.model.query import EVERYTHING, Query
from photosorter.library.model.sorting import Sorting, with_new_answers
from photosorter.library.runtime.progress import Phase
from photosorter.library.sharing.policy import Hold
from photosorter.share.write import Outcome
from photosorter.store.records import Marks
from photosorter.ui.export.contents import ExportContents
from photosorter.ui.export.files import Line, lines_of
from photosorter.ui.export.form import ExportForm
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import Thumbnails
from photosorter.ui.translation import readable, translated
from photosorter.ui.widgets.controls import (
    button,
    column,
    data_size,
    label,
    number,
    photos_and_videos,
    row,
    tab_through,
    videos,
)

MOST_NOTES = 3


class ExportDialog(QDialog):
    """Works on the guesses as they were when it opened, so what it shows is what goes."""

    exported = Signal()

    def __init__(
        self, session: Session, thumbnails: Thumbnails, settings: QSettings, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._session, self._sorting = session, session.sorting
        # Choosing is quick, and must not queue behind the plan of an earlier choice.
        self._choosing, self._lane = map(session.bridge.lane, ("choosing", "export"))
        self._chosen: Chosen | None = None
        self._plan: ExportPlan | None = None
        self._skipped: set[int] = set()
        """The rows that stay out this time."""
        self._rejected: dict[tuple[int, int], Marks] = {}
        """For each album and row that was answered no, the photo's marks before that."""
        self._writing = self._waiting = False
        self._patient = True
        """It waits for the closer looks, which can take minutes in a large library."""
        self._eager = False
        """Export was pressed while the destination was still being checked."""
        self._wait = QTimer(self, singleShot=True, interval=50)
        self._wait.timeout.connect(self._begin_when_sorted)
        self.setWindowTitle(self.tr("Export albums"))
        self.contents = ExportContents(session, thumbnails)
        self.form, self.preview = ExportForm(session, settings), self.contents.preview
        self.summary, self.notes = label(role="heading", wrap=True), label(role="faint", wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(self.tr("Progress"))
        self.cancel = button(self.tr("Cancel"), self._cancel)
        self.go = button(self.tr("Export"), self._write, "primary")
        self.go.setShortcut("Ctrl+Return")
        self.hurry = button(self.tr("Use the guesses so far"), self._hurry)
        self.retry = button(self.tr("Try again"), self._begin_when_sorted, "primary")
        self.open_folder = button(self.tr("Open folder"), self._open_folder, "primary")
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(self.form)
        scroll.setFixedWidth(330)
        words = column(self.summary, self.notes, self._bar, gap=3)
        buttons = self.form.place, self.cancel, self.hurry, self.go, self.retry, self.open_folder
        foot = row(words, 16, label(self.tr("Save in"), "faint"), *buttons)
        foot.setStretch(0, 1)
        layout = column(row(self.contents, scroll, gap=16), foot, margin=14, gap=10)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        tab_through(self.form.book, *buttons)
        self.resize(1160, 650)
        self.form.changed.connect(self._choose)
        self.preview.photo_clicked.connect(self._toggle)
        self.preview.button_pressed.connect(self._reject)
        self.contents.held.button_pressed.connect(self._release)

    def begin(self, query: Query, selection: list[int], friend: str | None = None) -> None:
        """With the albums and the filter that the window shows."""
        self._skipped, self._rejected, self._chosen = set(), {}, None
        self._patient = True
        self.form.reset(query, selection, friend)
        self.open()
        self._begin_when_sorted()

    def begin_for(self, friend: str) -> None:
        """With all that is new to them."""
        self.begin(EVERYTHING, [], friend)

    def done(self, result: int) -> None:
        self._choosing.cancel()
        self._lane.cancel()
        self._wait.stop()
        self._plan, self._chosen, self._writing = None, None, False
        self.contents.clear()
        super().done(result)

    def _begin_when_sorted(self) -> None:
        session = self._session
        learning = self._patient and session.learning and not session.scanning.analysing
        self._waiting = session.saving or learning
        if not self._waiting:
            self._sorting = session.sorting
            self._choose()
        elif self.isVisible():
            text = self.tr("Taking a closer look at the doubtful photos…")
            if left := len(session.library.learner.wanted):
                text += " " + self.tr("{count} to go.").format(count=number(left))
            self._set_state(text, busy=True, may_hurry=bool(left))
            self._wait.start()

    def _hurry(self) -> None:
        self._patient = False
        self._wait.stop()
        self._begin_when_sorted()

    def _choose(self, *, in_place: bool = False) -> None:
        if self._waiting or not self.isVisible():  # `_sorting` is still that of the last export
            return
        self._set_state(self.tr("Choosing the photos…"), busy=True)
        self._lane.cancel()
        if self._session.saving:  # it comes back here with the answer
            self._choosing.cancel()
            return
        library, earlier, choice = self._session.library, self._sorting, self.form.choice()
        skipped = {(album, row) for album in choice.albums or () for row in self._skipped}
        choice = replace(choice, left_out=frozenset({*skipped, *self._rejected}))
        report = self._choosing.progress(self._report)

        def work() -> tuple[Sorting, Chosen]:
            sorting = with_new_answers(earlier, library.table)
            return sorting, choose(library, sorting, choice, report)

        self._choosing.latest(
            work, lambda made: self._show_chosen(choice, *made, in_place), self._fail
        )

    def _show_chosen(
        self, choice: Choice, sorting: Sorting, chosen: Chosen, in_place: bool
    ) -> None:
        self._chosen, library = chosen, self._session.library
        members = {album: sorting.members(album, unsure=choice.unsure) for album in chosen.rows}
        skipped = [(album, row) for album, row in choice.left_out if members[album][row]]
        self.contents.show_chosen(sorting, chosen, skipped, set(self._rejected), in_place=in_place)
        total = sum(map(len, chosen.rows.values()))
        filmed = sum(int((library.table.durations(own) > 0).sum()) for own in chosen.rows.values())
        text = self.tr("{photos}. Checking the destination…")
        text = text.format(photos=photos_and_videos(total, filmed))
        self._set_state(text, busy=True)
        self._note(self._left_out())
        self.go.setEnabled(bool(total) and not choice.crop)  # crops are shown with the plan
        form, report = self.form, self._lane.progress(self._report)
        wanted = form.destination, choice, form.options(), report

        def work() -> tuple[ExportPlan, list[Line], int]:
            plan = plan_export(library, sorting, chosen.rows, *wanted)
            return plan, lines_of(plan), plan.estimated_bytes

        self._lane.latest(work, lambda made: self._show_plan(*made), self._fail)

    def _show_plan(self, plan: ExportPlan, lines: list[Line], size: int) -> None:
        total, removed = plan.photos, len(plan.removals)
        changed = sum(len(album.jobs) for album in plan.albums)
        summary = self.tr("{photos}, about {size}, in {folders}.").format(
            photos=photos_and_videos(total, plan.videos),
            size=data_size(size),
            folders=self._folders(plan),
        )
        if not total:
            summary = self.tr("There is nothing to export.")
        if removed or changed != total:
            update = self.tr("Adds or updates {added} and removes {removed}.")
            summary += " " + update.format(added=number(changed), removed=number(removed))
        eager = self._eager
        self._set_state(summary)
        self._plan = plan
        self.go.setEnabled(bool(total or removed))
        self._note(self._left_out() + plan.warnings)
        self.contents.show_plan(plan, lines)
        if eager and (removed or plan.kept or plan.warnings):  # the preview did not tell of these
            look = self.tr("Nothing is exported yet. See Files, and then press Export again.")
            self._note([look, *plan.warnings])
        elif eager:
            self._write()

    def _folders(self, plan: ExportPlan) -> str:
        names = [readable(f"“{album.name}”") for album in plan.albums]
        many = self.tr("{count} folders").format(count=number(len(names)))
        return QLocale().createSeparatedList(names) if 0 < len(names) <= 2 else many

    def _left_out(self) -> list[str]:
        if self._chosen is None:
            return []
        counts = (
            (len(self.contents.held.holds), self.tr("{count} held back")),
            (self._chosen.videos, videos(self._chosen.videos)),
            (self._chosen.unsure, self.tr("{count} unsure")),
            (self._chosen.waiting, self.tr("{count} not yet analysed")),
            (self._chosen.with_people, self.tr("{count} with people")),
            (self._chosen.never_share, self.tr("{count} marked never to share")),
        )
        parts = ", ".join(text.format(count=number(count)) for count, text in counts if count)
        return [self.tr("Left out: {what}.").format(what=parts)] if parts else []

    def _toggle(self, shown: int) -> None:
        """Leave a photo out this time, which teaches nothing, or else put it back."""
        album = self.contents.album
        if self._writing or album is None:
            return
        if (before := self._rejected.pop((album, shown), None)) is not None:
            self._answer(lambda editor: editor.take_back(shown, album, before))
        else:
            self._skipped ^= {shown}
            self._choose(in_place=True)

    def _reject(self, shown: int) -> None:
        album = self.contents.album
        if not self._writing and album is not None and (album, shown) not in self._rejected:
            self._skipped.discard(shown)
            self._rejected[album, shown] = self._session.table.marks(shown)
            self._answer(lambda editor: editor.reject([shown], album))

    def _release(self, shown: int) -> None:
        if self._writing or self._chosen is None:
            return
        albums = [album for album, rows in self._chosen.held_back.items() if shown in rows]
        if self.contents.held.holds[shown] in (Hold.TWIN, Hold.UNCROPPED):
            self._answer(lambda editor: editor.never_share([shown], False))
        else:
            self._answer(lambda editor: editor.confirm({shown: albums}))

    def _answer(self, change: Callable[[Editor], object]) -> None:
        self._session.edit(change, lambda _: self._choose(in_place=True))
        self._choose()

    def _write(self) -> None:
        if plan := self._plan:
            self.form.remember()
            self._set_state(self.tr("Exporting…"), busy=True, writing=True)
            report = self._lane.progress(self._report)
            work = partial(write_export, self._session.library, plan, report)
            self._lane.latest(work, partial(self._finish, plan), self._fail)
        else:
            self._set_state(self.summary.text(), busy=True, writing=True)
            self._eager = True

    def _finish(self, plan: ExportPlan, outcome: Outcome) -> None:
        text = self.tr("Done: {photos} in {folders}.")
        lost = dict(outcome.failed)
        filmed = sum(bool(c.item.duration) and c.item.source not in lost for c in plan.copies)
        count = photos_and_videos(plan.photos - len(outcome.failed), filmed)
        self._set_state(text.format(photos=count, folders=self._folders(plan)))
        failed = self.tr("Could not copy {file}: {reason}.")
        self._note(
            [failed.format(file=f, reason=translated(r)) for f, r in outcome.failed]
            + outcome.warnings
        )
        self.cancel.setText(self.tr("Close"))
        self.go.hide()
        self.open_folder.show()
        self.open_folder.setFocus()
        self.exported.emit()

    def _cancel(self) -> None:
        if self._writing:
            self._choose(in_place=True)  # replaces the writing, and says what is left to do
        else:
            self.reject()

    def _fail(self, error: Exception) -> None:
        self._set_state(translated(error))
        self.contents.show_plan(None)
        self.go.hide()
        self.retry.show()
        if not isinstance(error, PhotoSorterError):
            self._session.bridge.failed.emit(error)

    def _report(self, phase: Phase, done: int, total: int) -> None:
        text = self.tr("Exporting: {percent}%")
        if phase is not Phase.EXPORTING:
            text = self.tr("Looking at the photos: {done} of {total}")
        percent = 100 * done // max(total, 1)
        self.summary.setText(text.format(done=number(done), total=number(total), percent=percent))
        self._bar.setRange(0, total)
        self._bar.setValue(done)

    def _set_state(
        self, summary: str, *, busy: bool = False, writing: bool = False, may_hurry: bool = False
    ) -> None:
        self._plan, self._writing, self._eager = None, writing, False
        self.summary.setText(summary)
        self.notes.hide()
        self._bar.setRange(0, 0)
        self._bar.setVisible(busy)
        self.form.setEnabled(not writing)
        self.form.place.setEnabled(not writing)
        self.cancel.setText(self.tr("Stop") if writing else self.tr("Cancel"))
        self.go.setEnabled(False)
        self.go.show()
        self.hurry.setVisible(may_hurry)
        self.retry.hide()
        self.open_folder.hide()

    def _note(self, lines: list[str]) -> None:
        if (more := len(lines) - MOST_NOTES) > 0:
            lines = [*lines[:MOST_NOTES], self.tr("And {count} more.").format(count=number(more))]
        self.notes.setText("\n".join(map(translated, lines)))
        self.notes.setVisible(bool(lines))

    def _open_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self.form.destination)))
        self.accept()
