"""Work off the GUI thread, and the one way back to it."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from photosorter.errors import Cancelled
from photosorter.library.runtime.pool import give_way
from photosorter.library.runtime.progress import Phase, Progress

T = TypeVar("T")
Failed = Callable[[Exception], object]

REPORT_SECONDS = 0.1


class Bridge(QObject):
    failed = Signal(object)
    """An exception that its work had no handler for."""
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.closing = False
        self.lanes: list[Lane] = []
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not any(lane.pending for lane in self.lanes)

    def lane(self, name: str, threads: int = 1, *, awaited: bool = True) -> "Lane":
        """Work that is not `awaited` by the owner gives way to work that is."""
        executor = ThreadPoolExecutor(threads, name, None if awaited else give_way)
        self.lanes.append(Lane(self, executor))
        return self.lanes[-1]

    def post(self, function: Callable[..., object], *arguments: Any) -> None:
        """Call a function on the GUI thread, from any thread."""
        if not self.closing:
            self._posted.emit(partial(function, *arguments))

    def _call(self, function: Callable[[], object]) -> None:
        if not self.closing:
            function()


class Lane:
    """Runs work in the order given. Its methods, and their callbacks, belong to the GUI thread."""

    def __init__(self, bridge: Bridge, executor: ThreadPoolExecutor) -> None:
        self._bridge, self._executor = bridge, executor
        self._newest = self._running = 0
        self.pending = 0

    def run(
        self,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        self._submit(work, done, failed, None)

    def latest(
        self,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """A newer request replaces this one, whether it is waiting, running or just finished."""
        self.cancel()
        self._submit(work, done, failed, self._newest)

    def cancel(self) -> None:
        self._newest += 1

    def progress(self, show: Progress | None = None) -> Progress:
        """For `latest` work: stops it once it is replaced, and passes reports to the GUI thread."""
        last: tuple[Phase | None, float] = None, 0.0

        def report(phase: Phase, done: int, total: int) -> None:
            nonlocal last
            if self._bridge.closing or self._running != self._newest:
                raise Cancelled
            if show and (phase is not last[0] or time.monotonic() > last[1] or 0 < total == done):
                last = phase, time.monotonic() + REPORT_SECONDS
                self._bridge.post(self._deliver, self._running, partial(show, phase, done, total))

        return report

    def poster(self, show: Callable[[T], object]) -> Callable[[T], None]:
        """For `latest` work: passes its early results to the GUI thread, until it is replaced."""
        return lambda result: self._bridge.post(self._deliver, self._running, partial(show, result))

    def close(self, *, finish: bool = False, wait: bool = False) -> None:
        self._executor.shutdown(wait=wait or finish, cancel_futures=not finish)

    def _submit(
        self,
        work: Callable[[], T],
        done: Callable[[T], object] | None,
        failed: Failed | None,
        number: int | None,
    ) -> None:
        def task() -> None:
            outcome: Callable[[], object] | None = None
            try:
                if number in (None, self._newest):
                    self._running = number or self._running
                    result = work()
                    outcome = partial(done, result) if done else None
            except Cancelled:
                pass
            except Exception as error:
                outcome = partial(failed or self._bridge.failed.emit, error)
            self._bridge.post(self._finish, number, outcome)

        if not self._bridge.closing:
            self.pending += 1
            self._executor.submit(task)

    def _finish(self, number: int | None, outcome: Callable[[], object] | None) -> None:
        self.pending -= 1
        if outcome:
            self._deliver(number, outcome)

    def _deliver(self, number: int | None, outcome: Callable[[], object]) -> None:
        if number in (None, self._newest):
            outcome()
