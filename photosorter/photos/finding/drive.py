"""Calls to a drive that may be far away. They overlap once it has been seen to keep us waiting."""

import time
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


class Drive:
    """Make it, and close it, on the thread that walks."""

    def __init__(self) -> None:
        self.slow = False
        self._since = time.monotonic(), time.thread_time()
        self._folders = ThreadPoolExecutor(FOLDERS_AHEAD, "folder")
        self._calls = ThreadPoolExecutor(_CALLS, "file")

    def close(self) -> None:
        for threads in (self._folders, self._calls):
            threads.shutdown(wait=False, cancel_futures=True)

    def ahead(self, work: Callable[[Item], Result], item: Item) -> Future[Result]:
        """For a `slow` drive. The work may use `each`."""
        return self._folders.submit(work, item)

    def each(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """As `map`."""
        done = 0
        while done < len(items) and (not self.slow or len(items) <= _TOGETHER):
            yield from map(work, items[done : done + _TOGETHER])
            done += _TOGETHER
            self.slow = self.slow or self._has_waited()
        parts = (items[start : start + _TOGETHER] for start in range(done, len(items), _TOGETHER))
        for results in self._calls.map(lambda part: list(map(work, part)), parts):
            yield from results

    def _has_waited(self) -> bool:
        passed, worked = time.monotonic() - self._since[0], time.thread_time() - self._since[1]
        return passed - worked > max(_PATIENCE, 2 * worked)
