"""The catalogue: albums, answers and what was exported. Every change is on disk on return."""

import json
import os
import sqlite3
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import astuple
from functools import lru_cache
from pathlib import Path
from typing import Any

from photosorter.errors import PhotoSorterError
from photosorter.message import Message
from photosorter.store import backups, schema
from photosorter.store.database import Damaged, Database
from photosorter.store.records import Album, Known, Marks, Trace

LONGEST_NAME = 100


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


class Catalogue:
    def __init__(self, path: Path, damaged: Callable[[Path], Damaged] = Damaged) -> None:
        """`damaged` makes the error for damage, whenever that is met."""

        def suspect(path: Path) -> Damaged:
            backups.note_damage(path)
            return damaged(path)

        self._database = Database(path, durable=True, damaged=suspect)
        self._changed = False
        try:
            if not path.exists():
                backups.retire(path)
            had_answers, suspected = backups.exist(path), backups.damage_was_noted(path)
            version = schema.version_of(self._database, thorough=suspected)
            if had_answers and not version:  # something emptied the file
                raise damaged(path)
            schema.bring_up_to_date(self._database, version)
            if suspected:
                backups.forget_damage(path)
        except BaseException:
            self._database.close()
            raise

    def close(self) -> None:
        try:
            self.back_up()
        finally:
            self._database.close()

    def back_up(self) -> None:
        if self._changed and not backups.damage_was_noted(self._database.path):
            self._changed = False
            backups.back_up(self._database)

    def copy_to(self, path: Path) -> None:
        self._database.copy_to(path)

    def stamp(self) -> tuple[int, ...]:
        """Differs once any process has written."""
        path = self._database.path
        files = (file.stat() for file in (path, Path(f"{path}-wal")) if file.exists())
        return tuple(number for file in files for number in (file.st_mtime_ns, file.st_size))

    # Albums

    def albums(self) -> list[Album]:
        with self._database.connection() as db:
            return _albums(db)

    def album(self, name: str) -> Album | None:
        return _named(self.albums(), name)

    def ensure_album(self, name: str) -> Album:
        with self._write() as db:
            if found := _named(_albums(db), name):
                return found
            name = _valid(name)
            added = db.execute("INSERT INTO albums (name) VALUES (?) RETURNING id", (name,))
            return Album(added.fetchone()[0], name)

    def save_album(self, album: Album) -> None:
        with self._write() as db:
            other = _named(_albums(db), album.name)
            if other and other.id != album.id and not album.deleted:
                raise PhotoSorterError(
                    Message.tr("There is already an album called “{name}”.", name=other.name)
                )
            db.execute(
                "UPDATE albums SET name = ?, particular = ?, strictness = ?, deleted = ?"
                " WHERE id = ?",
                (_valid(album.name), *astuple(album)[2:], album.id),
            )

    # Answers

    def marks(self) -> dict[bytes, Marks]:
        with self._database.transaction(write=False) as db:
            return _marks(db, "WHERE chosen_among OR never_share OR album")

    def change(
        self, photos: Mapping[bytes, str], edit: Callable[[bytes, Marks], Marks]
    ) -> dict[bytes, tuple[Marks, Marks]]:
        """Edit the marks of photos, given as digest: path. Returns each one's before and after."""
        changes = {}
        with self._write() as db:
            for digest, path in photos.items():
                photo = _ensure_photo(db, digest, path)
                before = _marks(db, "WHERE digest = ?", digest)[digest]
                after = edit(digest, before)
                _save_marks(db, photo, after)
                changes[digest] = before, after
        return changes

    # Identity

    def known(self, like: Iterable[bytes] | None = None) -> list[Known]:
        """All, or those with one of these hashes as either half of their fingerprint."""
        rows = self._read(
            """WITH wanted AS (SELECT value FROM json_each(?1))
            SELECT digest, id, path, fingerprint, never_share,
                id NOT IN (SELECT photo FROM pictures)
                AND (id IN (SELECT photo FROM answers) OR id IN (SELECT photo FROM strokes))
            FROM digests JOIN photos ON id = photo
            WHERE ?1 IS NULL OR hex(substr(fingerprint, 1, 8)) IN wanted
                OR hex(substr(fingerprint, 9)) IN wanted""",
            None if like is None else json.dumps([half.hex().upper() for half in like]),
        )
        return [Known(d, i, os.fsdecode(p), f, bool(n), bool(w)) for d, i, p, f, n, w in rows]

    def ids(self, photos: Mapping[bytes, str]) -> dict[bytes, int]:
        with self._write() as db:
            return {digest: _ensure_photo(db, digest, path) for digest, path in photos.items()}

    def introduce(self, photos: Iterable[Trace]) -> None:
        """Note each digest's path, and its fingerprint unless a scan has already given it one."""
        with self._write() as db:
            for digest, path, fingerprint in photos:
                sql = "UPDATE photos SET fingerprint = ? WHERE id = ? AND fingerprint IS NULL"
                db.execute(sql, (fingerprint, _ensure_photo(db, digest, path)))

    def keep_traces(self, photos: Iterable[Trace]) -> None:
        """Note each digest's path and fingerprint. A picture of another fingerprint is dropped."""
        with self._write() as db:
            for digest, path, fingerprint in photos:
                photo = _ensure_photo(db, digest, path)
                sql = "UPDATE photos SET fingerprint = ? WHERE id = ? AND fingerprint IS NOT ?"
                if db.execute(sql, (fingerprint, photo, fingerprint)).rowcount:
                    db.execute("DELETE FROM pictures WHERE photo = ?", (photo,))

    def keep_pictures(self, pictures: Iterable[tuple[bytes, bytes]]) -> None:
        with self._write() as db:
            sql = "INSERT OR IGNORE INTO pictures SELECT photo, ? FROM digests WHERE digest = ?"
            db.executemany(sql, ((jpeg, digest) for digest, jpeg in pictures))

    def pass_on(self, heirs: Iterable[tuple[bytes, int]]) -> None:
        """Give photos further digests. What was said of a digest meanwhile comes along."""
        with self._write() as db:
            for digest, photo in heirs:
                sql = "SELECT photo FROM digests WHERE digest = ? AND photo != ?"
                for (own,) in db.execute(sql, (digest, photo)).fetchall():
                    later = _marks(db, "WHERE digest = ?", digest)[digest]
                    earlier = next(iter(_marks(db, "WHERE id = ?", photo).values()), Marks())
                    _save_marks(db, photo, later.after(earlier))
                    _save_marks(db, own, Marks())
                    for table in ("digests", "strokes", "copies", "sent"):
                        sql = f"UPDATE OR REPLACE {table} SET photo = ? WHERE photo = ?"
                        db.execute(sql, (photo, own))
                db.execute("INSERT OR IGNORE INTO digests VALUES (?, ?)", (digest, photo))

    def separate(self, digest: bytes, path: str) -> None:
        """Make a digest a photo of its own, with a copy of the marks that it shared."""
        with self._write() as db:
            marks = _marks(db, "WHERE digest = ?", digest)[digest]
            db.execute("DELETE FROM digests WHERE digest = ?", (digest,))
            _save_marks(db, _ensure_photo(db, digest, path), marks)

    def picture(self, digest: bytes) -> bytes | None:
        sql = "SELECT jpeg FROM pictures JOIN digests USING (photo) WHERE digest = ?"
        return next((jpeg for (jpeg,) in self._read(sql, digest)), None)

    def picture_count(self) -> int:
        return int(self._read("SELECT count(*) FROM pictures")[0][0])

    # Subjects

    def strokes(self, album: int) -> dict[bytes, str]:
        sql = "SELECT digest, strokes FROM strokes JOIN digests USING (photo) WHERE album = ?"
        return dict(self._read(sql, album))

    def save_strokes(self, album: int, digest: bytes, path: str, strokes: str | None) -> None:
        with self._write() as db:
            key = album, _ensure_photo(db, digest, path)
            db.execute("DELETE FROM strokes WHERE album = ? AND photo = ?", key)
            if strokes:
                db.execute("INSERT INTO strokes VALUES (?, ?, ?)", (*key, strokes))

    # Exports

    def copies(self, destination: str) -> list[Any]:
        """Rows of path, album, photo, recipe, digest, size and mtime_ns."""
        columns = "path, album, photo, recipe, digest, size, mtime_ns"
        return self._read(f"SELECT {columns} FROM copies WHERE destination = ?", destination)

    def record_copies(self, destination: str, copies: Iterable[Sequence[object]]) -> None:
        with self._write() as db:
            sql = "INSERT OR REPLACE INTO copies VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
            db.executemany(sql, ((destination, *copy) for copy in copies))

    def forget_copies(self, destination: str, copies: Iterable[tuple[str, bytes]]) -> None:
        with self._write() as db:
            sql = "DELETE FROM copies WHERE destination = ? AND path = ? AND digest = ?"
            db.executemany(sql, ((destination, *copy) for copy in copies))

    def sent(self, album: int) -> set[int]:
        return {photo for (photo,) in self._read("SELECT photo FROM sent WHERE album = ?", album)}

    def record_sent(self, sent: Iterable[tuple[int, int]]) -> None:
        """Note pairs of album and photo that a finished export held."""
        with self._write() as db:
            db.executemany("INSERT OR IGNORE INTO sent VALUES (?, ?)", sent)

    def _read(self, sql: str, *values: object) -> list[Any]:
        with self._database.connection() as db:
            return db.execute(sql, values).fetchall()

    def _write(self) -> AbstractContextManager[sqlite3.Connection]:
        self._changed = True
        return self._database.transaction()


def _albums(db: sqlite3.Connection) -> list[Album]:
    rows = db.execute("SELECT id, name, particular, strictness FROM albums WHERE NOT deleted")
    return [Album(id, name, bool(one), strictness) for id, name, one, strictness in rows]


def _named(albums: Iterable[Album], name: str) -> Album | None:
    return next((album for album in albums if _folded(album.name) == _folded(name)), None)


def _valid(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise PhotoSorterError(
            Message.tr("An album's name needs 1 to {most} characters.", most=LONGEST_NAME)
        )
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise PhotoSorterError(
            Message.tr("The album name {name} has characters that are not text.", name=ascii(name))
        )
    return name


def _ensure_photo(db: sqlite3.Connection, digest: bytes, path: str) -> int:
    place = os.fsencode(path)
    for (photo,) in db.execute("SELECT photo FROM digests WHERE digest = ?", (digest,)).fetchall():
        db.execute("UPDATE photos SET path = ? WHERE id = ? AND path != ?", (place, photo, place))
        return int(photo)
    photo = db.execute("INSERT INTO photos (path) VALUES (?) RETURNING id", (place,)).fetchone()[0]
    db.execute("INSERT INTO digests VALUES (?, ?)", (digest, photo))
    return int(photo)


def _marks(db: sqlite3.Connection, where: str, *values: object) -> dict[bytes, Marks]:
    rows = db.execute(
        f"""SELECT digest, chosen_among, never_share, album, yes
        FROM digests JOIN photos ON id = digests.photo LEFT JOIN answers ON answers.photo = id
        {where}""",
        values,
    )
    said: dict[tuple[bytes, int, int], tuple[tuple[int, int], ...]] = defaultdict(tuple)
    for digest, among, never, album, yes in rows:
        said[digest, among, never] += ((album, yes),) if album else ()
    return {digest: _shared_marks(pairs, *rest) for (digest, *rest), pairs in said.items()}


@lru_cache(maxsize=4096)
def _shared_marks(answers: tuple[tuple[int, int], ...], among: int, never: int) -> Marks:
    """Thousands of photos have the same marks, and can share one object."""
    yes = frozenset(album for album, said_yes in answers if said_yes)
    return Marks(yes, frozenset(album for album, _ in answers) - yes, among, bool(never))


def _save_marks(db: sqlite3.Connection, photo: int, marks: Marks) -> None:
    db.execute(
        "UPDATE photos SET chosen_among = ?, never_share = ? WHERE id = ?",
        (marks.chosen_among, marks.never_share, photo),
    )
    db.execute("DELETE FROM answers WHERE photo = ?", (photo,))
    rows = [(photo, album, album in marks.yes) for album in marks.yes | marks.no]
    db.executemany("INSERT INTO answers VALUES (?, ?, ?)", rows)
