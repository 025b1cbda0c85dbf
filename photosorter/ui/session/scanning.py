"""The scan as it runs behind the window: its state, its controls, and when it runs again."""

import os
import threading
import time
from collections import deque
from collections.abc import Sequence

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from photosorter.features.weights import WeightsUnavailable
from photosorter.library.core import Library
from photosorter.library.runtime.progress import Stage
from photosorter.ui.session.bridge import Bridge
from photosorter.ui.translation import translated

# A folder is scanned once it has been still for this long, since copies arrive file by file.
QUIET_MS, CHECK_MS, ADVANCE_SECONDS, RATE_SECONDS = 1500, 3000, 0.7, 10
# Seconds a known photo, in which the first screen loads before the walk competes for the GIL.
HEAD_START = 2.5e-6
# Systems limit watches. Folders beyond these, and network drives, are seen by the slow rescan.
MOST_WATCHED, RESCAN_MS = 500, 300_000


class Scanning(QObject):
    reported = Signal()
    """The stage, the counts or the pause changed."""
    advanced = Signal()
    """The table has new files or newly analysed photos."""
    weights_missing = Signal(str)

    def __init__(self, library: Library, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self._library, self._bridge = library, bridge
        self._lane, self._checks = bridge.lane("scan"), bridge.lane("check")
        self.stage: Stage | None = None
        self.done = self.total = 0
        self.problem = ""
        self.stopped = False
        self.walked = False
        """The open folders have been listed at least once."""
        self._running = self._again = False
        self._go = threading.Event()
        self._go.set()
        self._marks: deque[tuple[float, int]] = deque()
        self._advanced_at = 0.0
        self._generation = library.cache.generation
        self._soon = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._soon.timeout.connect(self.look_again)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(lambda _: self._soon.start())
        for interval, job in ((CHECK_MS, self._check), (RESCAN_MS, self.look_again)):
            timer = QTimer(self, interval=interval)
            timer.timeout.connect(job)
            timer.start()

    @property
    def paused(self) -> bool:
        return not self._go.is_set()

    @property
    def analysing(self) -> bool:
        return self.stage is Stage.ANALYSING and not self.paused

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
        library, report = self._library, self._lane.progress(self._report)

        def progress(stage: Stage, done: int, total: int) -> None:
            self._go.wait()
            report(stage, done, total)

        def work() -> bool:
            if library.scanner.recall(library.folders):
                self._bridge.post(self.advanced.emit)
                time.sleep(HEAD_START * len(library.table.paths))
            rows = len(library.table.paths)
            library.scan(progress)
            return rows != len(library.table.paths)

        self.stopped = self._again = False
        self.problem, self._running = "", True
        self._lane.latest(work, self._finish, self._fail)
        self._go.set()
        self._report(Stage.FINDING, 0, 0)

    def look_again(self) -> None:
        """Scan for changes, unless the owner stopped the scan."""
        if self._running:
            self._again = True
        elif self._library.folders and not self.stopped:
            self.start()

    def pause(self, paused: bool) -> None:
        (self._go.clear if paused else self._go.set)()
        self._marks.clear()
        self.reported.emit()
        self.advanced.emit()

    def stop(self) -> None:
        self._lane.cancel()
        self._go.set()
        self.stopped = True
        self._end()
        self._lane.run(lambda: None, lambda _: self.advanced.emit())  # once its last is saved

    def clear_cache(self) -> None:
        """Analysis then waits for Resume, or the cache would fill straight up again."""
        self.stop()
        self._lane.run(self._library.cache.clear)

    def _report(self, stage: Stage, done: int, total: int) -> None:
        now = time.monotonic()
        if stage is not self.stage or done < self.done:
            self._marks.clear()
        self._marks.append((now, done))
        while now - self._marks[0][0] > RATE_SECONDS:
            self._marks.popleft()
        self.stage, self.done, self.total = stage, done, total
        listed = stage is Stage.FINDING and total > 0
        self.walked |= listed
        self.reported.emit()
        if listed or (stage is Stage.ANALYSING and now > self._advanced_at + ADVANCE_SECONDS):
            self._advanced_at = now
            self.advanced.emit()

    def _finish(self, found_files: bool) -> None:
        self._generation = self._library.cache.generation
        wanted = set(self._library.scanner.survey.folders[:MOST_WATCHED])
        watched = set(self._watcher.directories())
        if watched - wanted:
            self._watcher.removePaths(list(watched - wanted))
        if wanted - watched:
            self._watcher.addPaths(list(wanted - watched))
        if found_files or self._again:  # some may have been half copied
            self._soon.start()
        self.walked = True
        self._end()

    def _fail(self, error: Exception) -> None:
        unplugged = bool(self._library.scanner.survey.unreachable)
        self.problem, self.stopped, self.walked = translated(error), not unplugged, True
        self._end()
        if isinstance(error, WeightsUnavailable):
            self.stopped = True
            self.weights_missing.emit(self.problem)
        elif not unplugged:
            self._bridge.failed.emit(error)

    def _end(self) -> None:
        self.stage, self._running = None, False
        self.reported.emit()
        self.advanced.emit()

    def _check(self) -> None:
        """Notice a drive that comes or goes, and a cache that was lost."""
        library = self._library

        def differs() -> bool:
            gone = {folder for folder in library.folders if not os.path.isdir(folder)}
            was_gone = library.scanner.survey.unreachable.keys()
            lost = library.cache.generation != self._generation
            return lost or gone != {f for f in was_gone if f in gone or os.access(f, os.R_OK)}

        if not (self._running or self._checks.pending):
            self._checks.run(differs, lambda changed: self.look_again() if changed else None)
