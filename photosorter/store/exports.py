"""The part of the catalogue that records what was exported, and for whom."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any

from photosorter.store.album_rows import folded
from photosorter.store.database import Database

_COLUMNS = "path, album, photo, recipe, digest, size, mtime_ns"


class Exports:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.home = database.path.parent
        """The folder that holds the catalogue."""

    def copies(self, destination: str) -> list[Any]:
        """Rows of path, album, photo, recipe, digest, size and mtime_ns."""
        sql = f"SELECT {_COLUMNS} FROM copies WHERE destination = ?"
        return self._database.read(sql, destination)

    def record_copies(self, destination: str, copies: Iterable[Sequence[object]]) -> None:
        with self._database.transaction() as db:
            sql = "INSERT OR REPLACE INTO copies VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
            db.executemany(sql, ((destination, *copy) for copy in copies))

    def forget_copies(self, destination: str, copies: Iterable[tuple[str, bytes]]) -> None:
        with self._database.transaction() as db:
            sql = "DELETE FROM copies WHERE destination = ? AND path = ? AND digest = ?"
            db.executemany(sql, ((destination, *copy) for copy in copies))

    def beside(self, photos: Iterable[int]) -> list[Any]:
        """The files beside the folders that hold these photos: each one's folder, and its row."""
        return self._database.read(
            f"""SELECT destination, {_COLUMNS} FROM copies WHERE path LIKE '../%' AND destination IN
            (SELECT destination FROM copies WHERE photo IN (SELECT value FROM json_each(?)))""",
            json.dumps(list(photos)),
        )

    def sent(self, album: int) -> set[bytes]:
        """The digests of the photos that exports of an album for nobody in particular have held."""
        sql = "SELECT digest FROM sent JOIN digests USING (photo) WHERE album = ?"
        return {digest for (digest,) in self._database.read(sql, album)}

    def record_sent(self, sent: Iterable[tuple[int, int]]) -> None:
        """Note pairs of album and photo that a finished export held."""
        with self._database.transaction() as db:
            db.executemany("INSERT OR IGNORE INTO sent VALUES (?, ?)", sent)

    # Friends. Names that differ only in letter case or spacing are one name.

    def friends(self) -> dict[str, str]:
        """Each name, and the text that was saved with it."""
        return dict(self._database.read("SELECT name, habits FROM friends ORDER BY id"))

    def save_friend(self, name: str, habits: str) -> None:
        with self._database.transaction() as db:
            db.execute(
                """INSERT INTO friends VALUES (?, ?, ?)
                ON CONFLICT (id) DO UPDATE SET habits = excluded.habits""",
                (_friend(db, name), name, habits),
            )

    def forget_friend(self, name: str) -> None:
        with self._database.transaction() as db:
            friend = _friend(db, name)
            db.execute("DELETE FROM sent_to WHERE friend = ?", (friend,))
            db.execute("DELETE FROM friends WHERE id = ?", (friend,))

    def sent_to(self, name: str) -> set[bytes]:
        with self._database.transaction(write=False) as db:
            sql = "SELECT digest FROM sent_to JOIN digests USING (photo) WHERE friend = ?"
            return {digest for (digest,) in db.execute(sql, (_friend(db, name),))}

    def record_sent_to(self, name: str, photos: Iterable[int]) -> None:
        """The friend must have been saved."""
        with self._database.transaction() as db:
            friend = _friend(db, name)
            sql = "INSERT OR IGNORE INTO sent_to VALUES (?, ?)"
            db.executemany(sql, ((friend, photo) for photo in photos))


def _friend(db: sqlite3.Connection, name: str) -> int | None:
    rows = db.execute("SELECT id, name FROM friends").fetchall()
    return next((friend for friend, own in rows if folded(own) == folded(name)), None)
