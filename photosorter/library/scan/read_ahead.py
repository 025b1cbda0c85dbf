"""Reading files before the workers want them, so that a slow drive never keeps a core waiting."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from photosorter.photos.finding.walk import PhotoFile
from photosorter.photos.read import identified

Read = Callable[[], tuple[bytes, bytes]]
"""Gives what `identified` does, or raises as it does."""

# A worker takes about 15 ms for a small photo, and a far drive 100. More would hold up the photos
# that the owner has just scrolled to.
FILES_A_WORKER, MOST_FILES = 8, 64
BYTES_A_WORKER = 32 << 20
# A larger one is left to its worker, which then has it in memory only while it is at work on it.
LARGEST = 32 << 20


def read_ahead(
    rows: Iterable[int], file_of: Callable[[int], PhotoFile], workers: int
) -> Iterator[tuple[int, Read]]:
    """In order. It reads further only as its results are taken."""
    most_files, most_bytes = min(FILES_A_WORKER * workers, MOST_FILES), BYTES_A_WORKER * workers
    readers = ThreadPoolExecutor(most_files, "reader")
    waiting: deque[tuple[int, Read, int]] = deque()
    try:
        for row in rows:
            file = file_of(row)
            if file.size > LARGEST:
                waiting.append((row, partial(identified, file.path), 0))
            else:
                waiting.append((row, readers.submit(identified, file.path).result, file.size))
            while len(waiting) >= most_files or sum(each[2] for each in waiting) > most_bytes:
                yield waiting.popleft()[:2]
        while waiting:
            yield waiting.popleft()[:2]
    finally:
        readers.shutdown(wait=False)
