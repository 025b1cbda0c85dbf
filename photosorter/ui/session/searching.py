"""Search as it runs behind the window: the model's download, the queries and the full index."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from photosorter.library.core import Library
from photosorter.library.model.query import Found
from photosorter.library.model.sorting import Sorting
from photosorter.library.model.table import Mask
from photosorter.library.runtime.progress import Phase, Progress
from photosorter.library.scheduler import Job
from photosorter.library.search import model
from photosorter.library.search.names import only_a_name
from photosorter.library.search.setting import Setting
from photosorter.ui.session.bridge import Bridge
from photosorter.ui.session.jobs import Jobs
from photosorter.ui.translation import translated

# The towers take 200 MB, and load in a moment.
IDLE_MS = 60_000
SHOW_SECONDS = 0.7


class Searching(QObject):
    reported = Signal()
    """The setting, the download or the index has moved on."""
    found = Signal(object)
    """The newest `Found` of the query that was last asked."""
    stale = Signal()
    """A query would now find more."""
    model_arrived = Signal()
    model_wanted = Signal(str)
    """The owner should be offered the model. With the reason, if getting it has just failed."""

    def __init__(self, library: Library, bridge: Bridge, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._library, self._finder, self._bridge = library, library.finder, bridge
        self._jobs, self._scheduler = jobs, jobs.scheduler
        self._queries, self._downloads = bridge.lane("search"), bridge.lane("search model")
        self._counting = bridge.lane("search count", awaited=False)
        self.setting, self.at_hand = Setting.load(), model.at_hand()
        self.downloaded: int | None = None
        """Bytes so far, while the model is on its way."""
        self.indexed = self.total = 0
        self.exploring = False
        """The query is having its likeliest photos looked at."""
        jobs.reports[Job.INDEX] = self._report
        jobs.finished.connect(self._job_finished)
        jobs.failed.connect(self._job_failed)
        self._idle = QTimer(self, singleShot=True, interval=IDLE_MS)
        self._idle.timeout.connect(self._unload)
        self._schedule()

    @property
    def in_use(self) -> bool:
        """The model is at hand, and the owner has asked for something that it does."""
        return self.at_hand and self.setting in (Setting.ON, Setting.PAUSED)

    @property
    def paused(self) -> bool:
        return self.setting is Setting.PAUSED

    @property
    def unfinished(self) -> bool:
        return self.at_hand and self.indexed < self.total

    def want_model(self, *, once: bool = False) -> None:
        """Start to use it, or offer it. With `once`, not to an owner who has said no."""
        if model.at_hand():
            if not self.in_use:
                self._arrived()
        elif self.downloaded is None and not (once and self.setting is Setting.DECLINED):
            self.model_wanted.emit("")

    def decline(self) -> None:
        self._set(Setting.DECLINED)

    def download(self) -> None:
        self._get(partial(model.download, self._downloads.progress(self._report_download)))

    def adopt(self, folder: str) -> None:
        self._get(partial(model.adopt, folder))

    def stop_download(self) -> None:
        self._downloads.cancel()
        self.downloaded = None
        self.decline()

    def pause(self, paused: bool) -> None:
        self._set(Setting.PAUSED if paused else Setting.ON)

    def warm_up(self) -> None:
        """The owner is about to type."""
        library, pictures = self._library, self.at_hand

        def work() -> None:
            self._finder.names.prepare(library.folders)
            if pictures:
                self._finder.words.tower()
                self._finder.indexed()

        if not self._queries.pending:
            self._queries.run(work, None, lambda _: None)  # a query would meet it again, and say
            self.used()

    def used(self) -> None:
        """The towers have been needed just now."""
        self._idle.start()

    def ask(self, text: str, sorting: Sorting, among: Callable[[], Mask] | None) -> None:
        """With `among`, the likeliest of those rows are looked at too, and results keep coming."""
        if model.at_hand() and not self.in_use:
            self._use_model()
        progress = self._queries.progress()
        post = self._queries.poster(self.found.emit)
        work = partial(self._search, text, sorting, among, self._library.folders, progress, post)
        self._queries.latest(work, lambda _: self._end_query(), self._query_failed)
        self._explore(among is not None and self.at_hand)
        self.used()

    def cancel(self) -> None:
        self._queries.cancel()
        self._explore(False)

    @property
    def busy(self) -> bool:
        return bool(self._queries.pending)

    def _search(
        self,
        text: str,
        sorting: Sorting,
        among: Callable[[], Mask] | None,
        roots: Sequence[str],
        progress: Progress,
        post: Callable[[Found], None],
    ) -> None:
        """Runs on the queries' lane."""
        finder, pictures = self._finder, self.at_hand and not only_a_name(text)
        find = partial(finder.find, text, sorting, roots, pictures=pictures)

        def show() -> None:
            post(find())
            if pictures:
                self._bridge.post(self._report, Phase.INDEXING, *finder.indexed())

        show()
        if not (pictures and among):
            return
        shown_at, unshown = time.monotonic(), False
        for _ in finder.explore(finder.words.vector(text), among(), progress):
            if not (unshown := time.monotonic() < shown_at + SHOW_SECONDS):
                show()
                shown_at = time.monotonic()
        if unshown:
            show()

    def _end_query(self) -> None:
        self._explore(False)
        self.used()

    def _query_failed(self, error: Exception) -> None:
        self._end_query()
        self._check_model()
        self._bridge.failed.emit(error)

    def _explore(self, exploring: bool) -> None:
        self.exploring = exploring
        self._schedule()

    def _get(self, work: Callable[[], None]) -> None:
        def fail(error: Exception) -> None:
            self.downloaded = None
            self.reported.emit()
            self.model_wanted.emit(translated(error))

        self._downloads.latest(work, lambda _: self._arrived(), fail)
        self._report_download(Phase.DOWNLOADING, 0, 0)

    def _arrived(self) -> None:
        self.downloaded = None
        self._use_model()
        self._jobs.want(Job.LEARN)
        self.model_arrived.emit()

    def _use_model(self) -> None:
        self.at_hand = True
        self._set(Setting.PAUSED if self.paused else Setting.ON)

    def _check_model(self) -> None:
        self.at_hand = model.at_hand()
        self._schedule()

    def _set(self, setting: Setting) -> None:
        self.setting = setting
        self._schedule()
        setting.save()

    def _schedule(self) -> None:
        scheduler = self._scheduler
        scheduler.keeps_index, scheduler.index_paused = self.in_use, self.paused
        scheduler.searching = self.exploring
        if self.exploring or (self.paused and Job.INDEX in scheduler.running):
            self._jobs.abandon(Job.INDEX)
        if self.at_hand and self._library.learner.learned:  # else the first learning wants it
            self._jobs.want(Job.INDEX)
        self.reported.emit()

    def _report(self, phase: Phase, done: int, total: int) -> None:
        self.indexed, self.total = done, total
        self.reported.emit()

    def _report_download(self, phase: Phase, done: int, total: int) -> None:
        self.downloaded = done
        self.reported.emit()

    def _job_finished(self, job: Job) -> None:
        if job is Job.INDEX and self._scheduler.indexed:
            self.used()
            self.stale.emit()
        elif job is Job.LEARN and self.at_hand and self.paused:
            self._counting.latest(self._finder.indexed, lambda n: self._report(Phase.INDEXING, *n))

    def _job_failed(self, job: Job, error: Exception) -> None:
        if job is Job.INDEX:  # or it would fail again after every answer
            self.setting = Setting.PAUSED
            self._check_model()

    def _unload(self) -> None:
        if self.busy:
            self.used()
            return
        self._finder.words.tower.unload()
        if Job.INDEX not in self._scheduler.running:
            self._finder.words.unload()
