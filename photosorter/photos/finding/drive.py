"""Calls to a drive that may be far away. They overlap once it has been seen to keep us waiting."""

import os
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

FOLDERS_AHEAD = 64
_CALLS = 64  # at once. At 2 ms each, that is 100,000 files in about three seconds
_TOGETHER = 8  # calls a task, since handing a task to a thread costs more than a local call
# Threads only slow a local disk down, so they start after this many seconds of waiting.
_PATIENCE = 0.1
# A busy processor keeps the walk waiting too, but lets some of its calls through at once. So the
# drive is blamed only if even the quickest of the latest calls of one kind took this many seconds.
_FAR, _LATEST = 0.0001, 16


class Drive:
    """Make it, and close it, on the thread that walks."""

    def __init__(self) -> None:
        self.slow = False
        self._since = time.monotonic(), time.thread_time()
        self._took: dict[bool, deque[float]] = defaultdict(lambda: deque(maxlen=_LATEST))
        """Seconds, of listings and of other calls."""
        self._folders = ThreadPoolExecutor(FOLDERS_AHEAD, "folder")
        self._calls = ThreadPoolExecutor(_CALLS, "file")

    def close(self) -> None:
        for threads in (self._folders, self._calls):
            threads.shutdown(wait=False, cancel_futures=True)

    def ahead(self, work: Callable[[Item], Result], item: Item) -> Future[Result]:
        """For a `slow` drive. The work may use `each`."""
        return self._folders.submit(work, item)

    def call(self, work: Callable[[Item], Result], item: Item) -> Result:
        """On this thread, to learn how far away the drive is."""
        if self.slow:
            return work(item)
        start = time.perf_counter()
        try:
            return work(item)
        finally:
            self._took[work is os.scandir].append(time.perf_counter() - start)

    def each(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """As `map`."""
        done = 0
        while done < len(items) and (not self.slow or len(items) <= _TOGETHER):
            yield self.call(work, items[done])
            yield from map(work, items[done + 1 : done + _TOGETHER])
            done += _TOGETHER
            self.slow = self.slow or self._has_waited()
        parts = (items[start : start + _TOGETHER] for start in range(done, len(items), _TOGETHER))
        for results in self._calls.map(lambda part: list(map(work, part)), parts):
            yield from results

    def _has_waited(self) -> bool:
        passed, worked = time.monotonic() - self._since[0], time.thread_time() - self._since[1]
        waited = passed - worked > max(_PATIENCE, 2 * worked)
        return waited and any(min(took) > _FAR for took in self._took.values())
