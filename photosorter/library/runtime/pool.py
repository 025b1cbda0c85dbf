"""The worker threads that all heavy work shares."""

import ctypes
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import cache
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each worker may hold a whole decoded photo.
MOST_WORKERS = 16


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, MOST_WORKERS)


def give_way() -> None:
    """Let the window go before this thread. Elsewhere, the system favours a window by itself."""
    if sys.platform == "linux":
        os.nice(5)  # on Linux it applies to the calling thread alone


@cache
def _tune_memory() -> None:
    """Tell glibc to reuse a photo's buffers for the next, and not to give each thread a heap."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        trim_threshold, mmap_threshold, arena_max = -1, -3, -8
        mallopt(trim_threshold, 32 << 20)
        mallopt(mmap_threshold, 12 << 20)
        mallopt(arena_max, cores())


class Pool:
    def __init__(self, workers: int = 0, *, gives_way: bool = False) -> None:
        self.workers = workers or cores()
        self._executor = ThreadPoolExecutor(self.workers, "worker", give_way if gives_way else None)
        _tune_memory()

    def imap(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Results as they come. Only a few are ever in flight, so a caller that stops asking
        pauses the work, and one that leaves the loop cancels it."""
        waiting = iter(items)
        running: set[Future[Result]] = set()
        try:
            while True:
                room = 3 * self.workers - len(running)
                running.update(self._executor.submit(work, item) for item in islice(waiting, room))
                if not running:
                    return
                done, running = wait(running, return_when=FIRST_COMPLETED)
                for future in done:
                    yield future.result()
        finally:
            for future in running:
                future.cancel()

    def close(self, *, wait: bool = True) -> None:
        self._executor.shutdown(wait, cancel_futures=True)
