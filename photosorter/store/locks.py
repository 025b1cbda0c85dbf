"""Locks on a database that outlast whatever else this process does to its files.

SQLite uses POSIX locks, and a process loses all of those on a file as soon as any part of it
closes that file: a file chooser that picks an icon is enough. Another process then believes that
it is alone, and deletes the write-ahead log or writes at the same time. So each connection backs
SQLite's locks with Linux's open file description locks, which only their own descriptor can drop.
Windows does not have the fault. Elsewhere choosers run in processes of their own, and it is
enough that `photos.read` keeps away from the files.
"""

import os
import sqlite3
import struct
import sys
import time
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from photosorter.photos.read import keep_away_from

AVAILABLE = sys.platform == "linux"

# Start and length. The first two are where SQLite looks for other users of the database and of
# its index: see "WAL-mode File Format" in its manual. The others are bytes that it never locks.
_IN_USE, _INDEX_IN_USE = (0x40000002, 510), (128, 1)
_DOOR, _WRITING = (0x40001000, 1), (0x40001001, 1)


class Connection(sqlite3.Connection):
    def __init__(self, path: Path, wait: float) -> None:
        super().__init__(path, timeout=wait, isolation_level=None, check_same_thread=False)
        self._path, self._wait = path, wait
        self._descriptors: list[int] = []
        self._release = weakref.finalize(self, _close_all, self._descriptors)
        self._guards: list[object] = []
        self._file, self._index, self._pinned = self._open(path), -1, False

    def pin(self) -> None:
        """Once the database has a write-ahead log, tell other processes that it is in use."""
        with self._alone(_DOOR):
            # The read opens the index first, which resets one that a crash has left behind.
            self.execute("PRAGMA user_version").fetchall()
            if self._pinned or self.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
                return
            self._take(self._file, _IN_USE, shared=True)
            self._index = self._open(Path(f"{self._path.resolve()}-shm"))
            self._take(self._index, _INDEX_IN_USE, shared=True)
            self._pinned = True

    def writing(self) -> AbstractContextManager[None]:
        return self._alone(_WRITING)

    def close(self) -> None:
        """The last to leave folds the log into the database, which its own pins would prevent."""
        with self._alone(_DOOR):
            _lock(self._file, _IN_USE, "F_UNLCK")
            _lock(self._index, _INDEX_IN_USE, "F_UNLCK")  # newer versions of SQLite look here too
            super().close()
        self._release()
        self._file, self._index, self._guards = -1, -1, []

    def _open(self, path: Path) -> int:
        """A descriptor to lock the file by, or -1. One that cannot be written comes to no harm."""
        with suppress(OSError):
            self._guards.append(keep_away_from(path))
            if AVAILABLE:
                self._descriptors.append(os.open(path, os.O_RDWR))
                return self._descriptors[-1]
        return -1

    @contextmanager
    def _alone(self, place: tuple[int, int]) -> Iterator[None]:
        self._take(self._file, place, shared=False)
        try:
            yield
        finally:
            _lock(self._file, place, "F_UNLCK")

    def _take(self, descriptor: int, place: tuple[int, int], *, shared: bool) -> None:
        deadline = time.monotonic() + self._wait
        while not _lock(descriptor, place, "F_RDLCK" if shared else "F_WRLCK"):
            if time.monotonic() > deadline:
                busy = sqlite3.OperationalError("database is locked")
                busy.sqlite_errorcode = sqlite3.SQLITE_BUSY
                raise busy
            time.sleep(0.001)


def _close_all(descriptors: list[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)


def _lock(descriptor: int, place: tuple[int, int], kind: str) -> bool:
    """False if another holds it."""
    if sys.platform == "linux" and descriptor >= 0:
        import fcntl

        request = struct.pack("hhqqi4x", getattr(fcntl, kind), os.SEEK_SET, *place, 0)
        try:
            fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, request)
        except OSError as error:  # any other failure is a file system without such locks
            return not isinstance(error, BlockingIOError)
    return True
