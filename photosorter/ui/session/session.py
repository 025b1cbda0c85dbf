"""The library as the window sees it: every change goes in here, and one signal comes out."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from photosorter.library.answers.editor import Editor
from photosorter.library.core import Library
from photosorter.library.model.sorting import Sorting, with_new_answers
from photosorter.library.model.table import Mask
from photosorter.library.model.views import Tally, tally
from photosorter.library.scheduler import Job
from photosorter.library.sharing.policy import holds_by_album
from photosorter.store.records import Album
from photosorter.ui.session.bridge import Bridge
from photosorter.ui.session.jobs import Jobs
from photosorter.ui.session.scanning import Scanning
from photosorter.ui.session.searching import Searching

T = TypeVar("T")

POLL_MS, BACKUP_MS = 2000, 600_000
# Closer looks are taken in rounds, so that guesses improve as they go and new answers cut in.
CLOSER_ROUND = 100
# The searches for slips and for twins wait for a pause in the clicking.
QUIET_MS = 700


class Session(QObject):
    changed = Signal()
    """`sorting`, `tally` or `slips` is new."""
    learned = Signal()
    """The guesses have caught up with the answers."""
    bursts_found = Signal()

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self.library, self.table = library, library.table
        self.bridge = Bridge(self)
        # Snapshots share the lane of the edits, so that an older one never follows a newer one.
        self._edits = self.bridge.lane("edit")
        self._jobs = Jobs(library.scheduler(CLOSER_ROUND), self.bridge, self)
        self._jobs.started.connect(self._job_started)
        self._jobs.finished.connect(self._job_finished)
        self._jobs.failed.connect(self._job_failed)
        self._upkeep = self.bridge.lane("upkeep", awaited=False)
        self._slips = self.bridge.lane("slips", awaited=False)
        self._bursts = self.bridge.lane("bursts", awaited=False)
        self._newest: tuple[Sorting, Tally]  # belongs to the edit lane
        self.sorting, self.tally = self._snapshot()
        self.slips: dict[int, int] = {}
        self._stamp = library.catalogue.stamp()
        self._unshown = 0
        self._refresh_again = self._refreshing = False
        self._quiet = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._quiet.timeout.connect(self._find_slips)
        self._quiet.timeout.connect(self._find_twins)
        # The export's libraries load in the background, or its dialog would open with a stall.
        self._preload = QTimer(self, singleShot=True, interval=POLL_MS)
        self._preload.timeout.connect(
            lambda: self._upkeep.run(partial(import_module, "photosorter.ui.export.dialog"))
        )
        self._preload.start()
        self.scanning = Scanning(library, self.bridge, self._jobs, self)
        self.scanning.advanced.connect(self._catch_up)
        self.searching = Searching(library, self.bridge, self._jobs, self)
        for interval, job in ((POLL_MS, self._poll), (BACKUP_MS, self._back_up)):
            timer = QTimer(self, interval=interval)
            timer.timeout.connect(job)
            timer.start()

    @property
    def albums(self) -> tuple[Album, ...]:
        return self.sorting.albums

    @property
    def saving(self) -> bool:
        """Whether an answer has been given that `sorting` does not hold yet."""
        return self._unshown > 0

    @property
    def learning(self) -> bool:
        """Whether the guesses are about to change."""
        return bool(self._jobs.scheduler.running - {Job.SCAN, Job.INDEX} or self._edits.pending)

    def album(self, id: int | None) -> Album | None:
        return next((album for album in self.albums if album.id == id), None)

    @property
    def knows_kinds(self) -> bool:
        """Unlike `sorting.knows`, also before the first photo has been analysed."""
        return self.library.analyser.method.knows

    def fills_itself(self, album: Album) -> bool:
        """Whether its built-in kind is enough, with no examples."""
        of_a_kind = (album.kind or album.kind_by_name) not in ("", "none")
        return self.knows_kinds and of_a_kind and not (album.particular or album.description)

    def edit(
        self, change: Callable[[Editor], T], done: Callable[[T], object] | None = None
    ) -> None:
        """Save a change, show it, and then learn from it."""

        def work() -> tuple[T, tuple[Sorting, Tally]]:
            result, (sorting, counts) = change(self.library.editor), self._newest
            if sorting.albums != tuple(self.library.catalogue.albums()):
                return result, self._snapshot()
            self._newest = with_new_answers(sorting, self.table), counts  # the counts follow
            return result, self._newest

        def finish(result: tuple[T, tuple[Sorting, Tally]]) -> None:
            self._unshown -= 1
            self._show(result[1])
            self._catch_up()
            if done:
                done(result[0])

        def fail(error: Exception) -> None:
            self._unshown -= 1
            self.bridge.failed.emit(error)

        self._unshown += 1
        self._edits.run(work, finish, fail)
        self._edits.run(self.library.editor.keep_examples)

    def toggle(
        self,
        rows: list[int],
        marked: Callable[[Sorting], Mask],
        mark: Callable[[Editor, list[int], bool], None],
    ) -> None:
        """Mark the rows, or unmark them if all are marked once the earlier edits are saved."""
        self.edit(lambda editor: mark(editor, rows, not marked(self._newest[0])[rows].all()))

    def refresh(self) -> None:
        if self._refreshing:
            self._refresh_again = True
            return

        def finish(snapshot: tuple[Sorting, Tally]) -> None:
            again, self._refreshing, self._refresh_again = self._refresh_again, False, False
            self._show(snapshot)
            if again:
                self.refresh()
            elif Job.LEARN not in self._jobs.scheduler.running:
                self.learned.emit()

        def fail(error: Exception) -> None:
            self._refreshing = False
            self.bridge.failed.emit(error)

        self._refreshing = True
        self._edits.run(self._snapshot, finish, fail)

    def stop(self) -> None:
        """Start no more work, and show no more results. `close` follows."""
        self.bridge.closing = True
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.scanning.stop()

    def close(self, *, wait: bool) -> None:
        """For any thread. Answers are saved first; without `wait`, other work dies unfinished."""
        self._edits.close(finish=True)
        for lane in self.bridge.lanes:
            lane.close(wait=wait)
        self.library.close(wait=wait)

    def _snapshot(self) -> tuple[Sorting, Tally]:
        sorting = self.library.sorting()
        self._newest = sorting, tally(self.table, sorting)
        return self._newest

    def _show(self, snapshot: tuple[Sorting, Tally]) -> None:
        self.sorting, self.tally = snapshot
        self.changed.emit()

    def _catch_up(self) -> None:
        self.refresh()
        self._jobs.want(Job.LEARN)

    def _job_started(self, job: Job) -> None:
        if job is Job.LEARN:
            self._quiet.stop()
            self._slips.cancel()

    def _job_finished(self, job: Job) -> None:
        if job is not Job.LEARN:
            return
        self.refresh()
        scheduler = self._jobs.scheduler
        if Job.LEARN in scheduler.wanted or scheduler.analysing:
            return
        if not self._bursts.pending:
            self._bursts.run(self.library.likeness.find_bursts, self._announce_bursts)
        if Job.LOOK_CLOSER not in scheduler.wanted:
            self._quiet.start()

    def _job_failed(self, job: Job, error: Exception) -> None:
        if job is not Job.SCAN:  # whose troubles have a place in the status bar
            self.bridge.failed.emit(error)

    def _find_slips(self) -> None:
        self._slips.latest(partial(self.library.learner.slips, self.albums), self._show_slips)

    def _find_twins(self) -> None:
        """Each photo is compared once, which the export dialog would otherwise wait for."""
        if not self._upkeep.pending:
            self._upkeep.run(partial(holds_by_album, self.library, self.sorting))

    def _announce_bursts(self, news: bool) -> None:
        if news:
            self.bursts_found.emit()

    def _show_slips(self, slips: dict[int, int]) -> None:
        if slips != self.slips:
            self.slips = slips
            self.changed.emit()

    def _back_up(self) -> None:
        self._upkeep.run(self.library.catalogue.back_up)

    def _poll(self) -> None:
        """Other windows and commands may be using the same catalogue."""

        def look() -> bool:
            # This window's own writes change the stamp too, and may hide another's among them.
            stamp = self.library.catalogue.stamp()
            differs = stamp != self._stamp and self.library.scanner.reload_marks()
            self._stamp = stamp
            return differs

        def react(differs: bool) -> None:
            if differs:
                self.scanning.look_again()
            if differs or self.albums != tuple(self.library.catalogue.albums()):
                self._catch_up()

        if not self._edits.pending:
            self._edits.run(look, react, lambda _: None)
