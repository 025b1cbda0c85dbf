"""The scheduler's jobs, each on a lane of its own."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from photosorter.library.runtime.progress import Progress
from photosorter.library.scheduler import Job, Scheduler
from photosorter.ui.session.bridge import Bridge


class Jobs(QObject):
    """Each signal carries the `Job`."""

    started = Signal(object)
    finished = Signal(object)
    failed = Signal(object, object)
    """With the exception."""

    def __init__(self, scheduler: Scheduler, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self.scheduler = scheduler
        self.lanes = {job: bridge.lane(job.name.lower()) for job in Job}
        self.workers: dict[Job, Callable[[Progress], object]] = {
            job: partial(scheduler.work, job) for job in Job
        }
        """What each lane runs. Replace one to do something around the scheduler's work."""
        self.reports: dict[Job, Progress] = {}
        """Where a job's progress is shown, if anywhere."""

    def want(self, job: Job) -> None:
        self.scheduler.want(job)
        self._advance()

    def abandon(self, job: Job) -> None:
        self.scheduler.abandon(job)
        self._advance()

    def _advance(self) -> None:
        while job := self.scheduler.start():
            lane = self.lanes[job]
            work = partial(self.workers[job], lane.progress(self.reports.get(job)))
            lane.latest(work, partial(self._finish, job), partial(self._fail, job))
            self.started.emit(job)
        for job in self.lanes.keys() - self.scheduler.running:
            self.lanes[job].cancel()

    def _finish(self, job: Job, result: object) -> None:
        self.scheduler.finish(job)
        self.finished.emit(job)
        self._advance()

    def _fail(self, job: Job, error: Exception) -> None:
        self.scheduler.running.discard(job)  # if it was wanted again meanwhile, that stands
        self.failed.emit(job, error)
        self._advance()
