"""The part of the catalogue that records what was exported."""

from collections.abc import Iterable, Sequence
from typing import Any

from photosorter.store.database import Database


class Exports:
    def __init__(self, database: Database) -> None:
        self._database = database

    def copies(self, destination: str) -> list[Any]:
        """Rows of path, album, photo, recipe, digest, size and mtime_ns."""
        columns = "path, album, photo, recipe, digest, size, mtime_ns"
        sql = f"SELECT {columns} FROM copies WHERE destination = ?"
        return self._database.read(sql, destination)

    def record_copies(self, destination: str, copies: Iterable[Sequence[object]]) -> None:
        with self._database.transaction() as db:
            sql = "INSERT OR REPLACE INTO copies VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
            db.executemany(sql, ((destination, *copy) for copy in copies))

    def forget_copies(self, destination: str, copies: Iterable[tuple[str, bytes]]) -> None:
        with self._database.transaction() as db:
            sql = "DELETE FROM copies WHERE destination = ? AND path = ? AND digest = ?"
            db.executemany(sql, ((destination, *copy) for copy in copies))

    def sent(self, album: int) -> set[int]:
        rows = self._database.read("SELECT photo FROM sent WHERE album = ?", album)
        return {photo for (photo,) in rows}

    def record_sent(self, sent: Iterable[tuple[int, int]]) -> None:
        """Note pairs of album and photo that a finished export held."""
        with self._database.transaction() as db:
            db.executemany("INSERT OR IGNORE INTO sent VALUES (?, ?)", sent)
