"""A private SQLite file that many threads and processes use at once."""

import os
import sqlite3
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from photosorter.errors import PhotoSorterError
from photosorter.message import Message
from photosorter.store.locks import Connection

WAIT_SECONDS = 60
LOG_BYTES = 8_000_000  # what the write-ahead log shrinks back to after one large write
SIDE_FILES = ("-wal", "-shm", "-journal")
_BAD_HEADER, _BAD_SCHEMA = ("unsupported file format",), ("no such column", "no such table")


class Damaged(PhotoSorterError):
    """The file is not, or is no longer, a sound database. It may be gone altogether."""

    def __init__(self, path: Path, advice: str = "") -> None:
        self.path, self.missing = path, not path.exists()
        super().__init__(f"{path} is {'missing' if self.missing else 'damaged'}. {advice}".strip())


def create_private(path: Path) -> None:
    """SQLite gives its side files the permissions of the main file."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)


class Database:
    def __init__(
        self, path: Path, *, durable: bool, damaged: Callable[[Path], Damaged] = Damaged
    ) -> None:
        self.path, self.damaged = path, damaged
        self.written = False
        """Set by every transaction that may write."""
        self._durable = durable
        self._idle: deque[Connection] = deque()
        self._opened: os.stat_result | None = None

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """A connection that no other thread is using."""
        try:
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            idle = self._idle
            try:
                yield connection
            finally:
                if idle is self._idle:
                    idle.append(connection)
                else:
                    connection.close()
        except UnicodeDecodeError as error:  # SQLite's complaint quotes the garbled text
            raise self.damaged(self.path) from error
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
            # Garbled text in the schema looks like a fault in a query. A cache checks its own.
            signs = _BAD_HEADER + _BAD_SCHEMA if self._durable else _BAD_HEADER
            garbled = code == sqlite3.SQLITE_ERROR and str(error).startswith(signs)
            if garbled or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self.damaged(self.path) from error
            if isinstance(error, sqlite3.OperationalError):
                raise PhotoSorterError(
                    Message.tr("Could not use {file}: {cause}.", file=self.path, cause=error)
                ) from error
            raise

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[sqlite3.Connection]:
        with self.connection() as db, db.writing() if write else nullcontext(), db:
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if write:
                self.check_in_place()
                self.written = True
            yield db

    def check_in_place(self) -> None:
        """What is written to a file that was deleted or replaced while open would be lost."""
        if self._opened is None:
            return
        if not self.path.exists():
            raise self.damaged(self.path)
        if not os.path.samestat(self._opened, self.path.stat()):
            raise PhotoSorterError(
                Message.tr("{file} was replaced. Start Photo Sorter again.", file=self.path)
            )

    def read(self, sql: str, *values: object) -> list[Any]:
        with self.connection() as connection:
            return connection.execute(sql, values).fetchall()

    def use_write_ahead_log(self) -> None:
        """Readers then never wait for a writer. SQLite's busy timeout does not cover the switch."""
        deadline = time.monotonic() + WAIT_SECONDS
        with self.connection() as connection:
            while True:
                try:
                    connection.execute("PRAGMA journal_mode = WAL")
                    connection.pin()
                    return
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)

    def copy_to(self, target: Path) -> None:
        create_private(target)
        with self.connection() as source, closing(sqlite3.connect(target)) as copy:
            source.backup(copy)

    def close(self) -> None:
        """Connections in use are closed as they come back. Later use opens new ones."""
        idle, self._idle = self._idle, deque()
        while idle:
            idle.pop().close()

    def _connect(self) -> Connection:
        self.check_in_place()
        try:
            create_private(self.path)
        except OSError as error:
            raise PhotoSorterError(
                Message.tr(
                    "Could not create {file}: {cause}.", file=self.path, cause=error.strerror
                )
            ) from error
        if self._durable:
            self._opened = self.path.stat()
        connection = Connection(self.path, WAIT_SECONDS)
        try:
            connection.pin()
            # Waiting for a disk that is busy with newly copied photos would stall the scan.
            connection.execute(f"PRAGMA synchronous = {'FULL' if self._durable else 'OFF'}")
            connection.execute(f"PRAGMA journal_size_limit = {LOG_BYTES}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection
