"""The scan as it runs behind the window: its state, its controls, and when it runs again."""

import os
import threading
import time
from collections import deque
from collections.abc import Sequence

from PySide6.QtCore import QObject, QTimer, Signal

from photosorter.features.weights import WeightsUnavailable
from photosorter.library.core import Library
from photosorter.library.runtime.progress import Phase, Progress
from photosorter.library.scan.folder_watch import FolderWatch
from photosorter.library.scheduler import Job
from photosorter.ui.session.bridge import Bridge
from photosorter.ui.session.jobs import Jobs
from photosorter.ui.translation import translated

CHECK_MS, ADVANCE_SECONDS, RATE_SECONDS = 1500, 0.7, 10
# Seconds a known photo, in which the first screen loads before the walk competes for the GIL.
HEAD_START = 2.5e-6
# For what the watch misses: the quieter folders, and files that are rewritten in place.
RESCAN_MS = 300_000


class Scanning(QObject):
    reported = Signal()
    """The phase, the counts or the pause changed."""
    advanced = Signal()
    """The table has new files or newly analysed photos."""
    weights_missing = Signal(str)

    def __init__(self, library: Library, bridge: Bridge, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._library, self._bridge = library, bridge
        self._jobs, self._scheduler = jobs, jobs.scheduler
        self._lane, self._checks = jobs.lanes[Job.SCAN], bridge.lane("check")
        jobs.workers[Job.SCAN], jobs.reports[Job.SCAN] = self._work, self._report
        jobs.started.connect(self._started)
        jobs.finished.connect(self._finish)
        jobs.failed.connect(self._fail)
        self.phase: Phase | None = None
        self.done = self.total = 0
        self.problem = ""
        self.walked = False
        """The open folders have been listed at least once."""
        self._found_files = False
        self._go = threading.Event()
        self._go.set()
        self._marks: deque[tuple[float, int]] = deque()
        self._advanced_at = 0.0
        self._soon = QTimer(self, singleShot=True, interval=CHECK_MS)
        self._soon.timeout.connect(self.look_again)
        self._watch = FolderWatch()
        for interval, job in ((CHECK_MS, self._check), (RESCAN_MS, self.look_again)):
            timer = QTimer(self, interval=interval)
            timer.timeout.connect(job)
            timer.start()

    @property
    def stopped(self) -> bool:
        return self._scheduler.scans_stopped

    @property
    def paused(self) -> bool:
        return not self._go.is_set()

    @property
    def analysing(self) -> bool:
        return self.phase is Phase.ANALYSING and not self.paused

    @property
    def rate(self) -> float:
        """Steps a second, lately; 0 until that is known."""
        if len(self._marks) < 2 or (seconds := self._marks[-1][0] - self._marks[0][0]) < 1:
            return 0
        return (self._marks[-1][1] - self._marks[0][1]) / seconds

    def open(self, folders: Sequence[str]) -> None:
        self._library.set_folders(folders)
        self.walked = False
        self.start()

    def start(self) -> None:
        """Scan now, in place of any scan that is running."""
        self._scheduler.scans_stopped = False
        self._jobs.abandon(Job.SCAN)
        self._jobs.want(Job.SCAN)

    def look_again(self) -> None:
        """Scan for changes, unless the owner stopped the scan."""
        if self._library.folders:
            self._jobs.want(Job.SCAN)

    def pause(self, paused: bool) -> None:
        (self._go.clear if paused else self._go.set)()
        self._marks.clear()
        self._announce()
        self.advanced.emit()

    def stop(self) -> None:
        self._scheduler.scans_stopped = True
        self._jobs.abandon(Job.SCAN)
        self._go.set()
        self._end()
        self._lane.run(lambda: None, lambda _: self.advanced.emit())  # once its last is saved

    def clear_cache(self) -> None:
        """Analysis then waits for Resume, or the cache would fill straight up again."""
        self.stop()
        self._lane.run(self._library.cache.clear)

    def _work(self, report: Progress) -> None:
        """Runs on the scan's lane."""
        library = self._library

        def progress(phase: Phase, done: int, total: int) -> None:
            self._go.wait()
            report(phase, done, total)

        def show_first_screen() -> None:
            self._bridge.post(self.advanced.emit)
            time.sleep(HEAD_START * len(library.table.paths))

        if library.scanner.recall(library.folders, show_first_screen):
            self._bridge.post(self.advanced.emit)
        rows = len(library.table.paths)
        self._scheduler.work(Job.SCAN, progress)
        self._found_files = rows != len(library.table.paths)

    def _started(self, job: Job) -> None:
        if job is Job.SCAN:
            self.problem = ""
            self._go.set()
            self._report(Phase.FINDING, 0, 0)

    def _announce(self) -> None:
        self._scheduler.analysing = self.analysing
        self.reported.emit()

    def _report(self, phase: Phase, done: int, total: int) -> None:
        now = time.monotonic()
        if phase is not self.phase or done < self.done:
            self._marks.clear()
        self._marks.append((now, done))
        while now - self._marks[0][0] > RATE_SECONDS:
            self._marks.popleft()
        self.phase, self.done, self.total = phase, done, total
        listed = phase is Phase.FINDING and total > 0
        self.walked |= listed
        self._announce()
        if listed or (phase is Phase.ANALYSING and now > self._advanced_at + ADVANCE_SECONDS):
            self._advanced_at = now
            self.advanced.emit()

    def _finish(self, job: Job) -> None:
        if job is not Job.SCAN:
            return
        if self._found_files:  # some may have been half copied
            self._soon.start()
        self.walked = True
        self._end()

    def _fail(self, job: Job, error: Exception) -> None:
        if job is not Job.SCAN:
            return
        no_weights = isinstance(error, WeightsUnavailable)
        unplugged = bool(self._library.scanner.survey.unreachable) and not no_weights
        self.problem, self.walked = translated(error), True
        self._scheduler.scans_stopped = not unplugged
        self._scheduler.abandon(Job.SCAN)
        self._end()
        if no_weights:
            self.weights_missing.emit(self.problem)
        elif not unplugged:
            self._bridge.failed.emit(error)

    def _end(self) -> None:
        self.phase = None
        self._announce()
        self.advanced.emit()

    def _check(self) -> None:
        """Notice new files, a drive that comes or goes, and a cache that was lost."""
        library = self._library

        def differs() -> bool:
            gone = {folder for folder in library.folders if not os.path.isdir(folder)}
            survey = library.scanner.survey
            was_gone = {f for f in survey.unreachable if f in gone or os.access(f, os.R_OK)}
            lost = self._scheduler.cache_lost
            return lost or gone != was_gone or self._watch.changed(survey.folders)

        if library.folders and not (Job.SCAN in self._scheduler.running or self._checks.pending):
            self._checks.run(differs, lambda changed: self.look_again() if changed else None)
