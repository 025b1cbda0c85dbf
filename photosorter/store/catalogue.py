"""The catalogue: albums, answers and what was exported. Every change is on disk on return."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from photosorter.errors import PhotoSorterError
from photosorter.message import Message
from photosorter.store import album_rows, backups, mark_rows, schema
from photosorter.store.database import Damaged, Database
from photosorter.store.exports import Exports
from photosorter.store.privacy import Privacy
from photosorter.store.records import Album, Known, Marks, Trace
from photosorter.store.tagged import Tagged


class Catalogue:
    def __init__(self, path: Path, damaged: Callable[[Path], Damaged] = Damaged) -> None:
        """`damaged` makes the error for damage, whenever that is met."""

        def suspect(path: Path) -> Damaged:
            if path.exists():
                backups.note_damage(path)
            return damaged(path)

        self._database = Database(path, durable=True, damaged=suspect)
        self.exports = Exports(self._database)
        self.privacy = Privacy(self._database)
        self.tagged = Tagged(self._database)
        try:
            had_answers, suspected = backups.exist(path), backups.damage_was_noted(path)
            if had_answers and not path.exists():
                raise damaged(path)
            version = schema.version_of(self._database, thorough=suspected)
            if had_answers and not version:  # something emptied the file
                raise damaged(path)
            schema.bring_up_to_date(self._database, version)
            if suspected:
                backups.forget_damage(path)
            self._database.written = False
        except BaseException:
            self._database.close()
            raise

    def close(self) -> None:
        try:
            self.back_up()
        finally:
            self._database.close()

    def back_up(self) -> None:
        if self._database.written and not backups.damage_was_noted(self._database.path):
            self._database.written = False
            try:
                backups.back_up(self._database)
            except OSError as error:
                self._database.written = True  # so that it is tried again
                raise PhotoSorterError(
                    Message.tr(
                        "Your answers are saved, but their backup could not be renewed: {cause}.",
                        cause=error.strerror,
                    )
                ) from error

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
            return album_rows.read(db)

    def album(self, name: str) -> Album | None:
        return album_rows.named(self.albums(), name)

    def ensure_album(self, name: str) -> Album:
        with self._database.transaction() as db:
            return album_rows.named(album_rows.read(db), name) or album_rows.add(db, name)

    def save_albums(self, albums: Iterable[Album]) -> None:
        with self._database.transaction() as db:
            for album in albums:
                album_rows.save(db, album)

    # Folders

    def left_out(self) -> frozenset[str]:
        """The folders that scans pass by, each by its real path and by the one that was given."""
        rows = self._database.read("SELECT folder FROM left_out")
        return frozenset(os.fsdecode(folder) for (folder,) in rows)

    def leave_out(self, folder: str, out: bool) -> None:
        real = os.path.realpath(folder)
        paths = {os.path.abspath(folder), real}
        paths |= {each for each in self.left_out() if os.path.realpath(each) == real}
        add, drop = "REPLACE INTO left_out VALUES (?)", "DELETE FROM left_out WHERE folder = ?"
        with self._database.transaction() as db:
            db.executemany(add if out else drop, [(os.fsencode(path),) for path in paths])

    # Answers

    def marks(self) -> dict[bytes, Marks]:
        with self._database.transaction(write=False) as db:
            return mark_rows.read(db)

    def marks_of(self, digest: bytes) -> Marks:
        with self._database.connection() as db:
            return mark_rows.of_digest(db, digest)

    def change(
        self, photos: Mapping[bytes, str], edit: Callable[[bytes, Marks], Marks]
    ) -> dict[bytes, tuple[Marks, Marks]]:
        """Edit the marks of photos, given as digest: path. Returns each one's before and after."""
        changes = {}
        with self._database.transaction() as db:
            for digest, path in photos.items():
                photo = _ensure_photo(db, digest, path)
                before = mark_rows.of_digest(db, digest)
                after = edit(digest, before)
                mark_rows.save(db, photo, after)
                changes[digest] = before, after
        return changes

    # Identity

    def known(self, like: Iterable[bytes] | None = None) -> list[Known]:
        """All, or those with one of these hashes as either half of their fingerprint."""
        rows = self._database.read(
            """WITH wanted AS (SELECT value FROM json_each(?1))
            SELECT digest, id, path, fingerprint, never_share,
                id NOT IN (SELECT photo FROM pictures)
                AND (id IN (SELECT photo FROM answers) OR id IN (SELECT photo FROM strokes)),
                sharing_said
            FROM digests JOIN photos ON id = photo
            WHERE ?1 IS NULL OR hex(substr(fingerprint, 1, 8)) IN wanted
                OR hex(substr(fingerprint, 9)) IN wanted""",
            None if like is None else json.dumps([half.hex().upper() for half in like]),
        )
        return [Known(d, i, os.fsdecode(p), f, bool(n), bool(w), s) for d, i, p, f, n, w, s in rows]

    def ids(self, photos: Mapping[bytes, str]) -> dict[bytes, int]:
        with self._database.transaction() as db:
            return {digest: _ensure_photo(db, digest, path) for digest, path in photos.items()}

    def introduce(self, photos: Iterable[Trace]) -> None:
        """Note each digest's path, and its fingerprint unless a scan has already given it one."""
        with self._database.transaction() as db:
            for digest, path, fingerprint in photos:
                sql = "UPDATE photos SET fingerprint = ? WHERE id = ? AND fingerprint IS NULL"
                db.execute(sql, (fingerprint, _ensure_photo(db, digest, path)))

    def fill_in_fingerprints(self, photos: Iterable[Trace]) -> None:
        """For those that the catalogue has at these paths."""
        sql = """UPDATE photos SET fingerprint = ?
            WHERE id = (SELECT photo FROM digests WHERE digest = ?) AND path = ?"""
        with self._database.transaction() as db:
            db.executemany(sql, ((found, d, os.fsencode(path)) for d, path, found in photos))

    def keep_traces(self, photos: Iterable[Trace]) -> None:
        """Note each digest's path and fingerprint. A picture of another fingerprint is dropped."""
        with self._database.transaction() as db:
            for digest, path, fingerprint in photos:
                photo = _ensure_photo(db, digest, path)
                sql = "UPDATE photos SET fingerprint = ? WHERE id = ? AND fingerprint IS NOT ?"
                if db.execute(sql, (fingerprint, photo, fingerprint)).rowcount:
                    db.execute("DELETE FROM pictures WHERE photo = ?", (photo,))

    def keep_pictures(self, pictures: Iterable[tuple[bytes, bytes]]) -> None:
        with self._database.transaction() as db:
            sql = "INSERT OR IGNORE INTO pictures SELECT photo, ? FROM digests WHERE digest = ?"
            db.executemany(sql, ((jpeg, digest) for digest, jpeg in pictures))

    def pass_on(self, heirs: Iterable[tuple[bytes, int]]) -> None:
        """Give photos further digests. What was said of a digest meanwhile comes along."""
        with self._database.transaction() as db:
            for digest, photo in heirs:
                sql = "SELECT photo FROM digests WHERE digest = ? AND photo != ?"
                for (own,) in db.execute(sql, (digest, photo)).fetchall():
                    later = mark_rows.of_digest(db, digest)
                    earlier = mark_rows.of_photo(db, photo)
                    mark_rows.save(db, photo, later.after(earlier))
                    mark_rows.save(db, own, Marks())
                    for table in schema.FOLLOW_THE_PHOTO:
                        sql = f"UPDATE OR REPLACE {table} SET photo = ? WHERE photo = ?"
                        db.execute(sql, (photo, own))
                db.execute("INSERT OR IGNORE INTO digests VALUES (?, ?)", (digest, photo))

    def separate(self, digest: bytes, path: str) -> None:
        """Make a digest a photo of its own, with a copy of the marks that it shared."""
        with self._database.transaction() as db:
            marks = mark_rows.of_digest(db, digest)
            db.execute("DELETE FROM digests WHERE digest = ?", (digest,))
            mark_rows.save(db, _ensure_photo(db, digest, path), marks)

    def picture(self, digest: bytes) -> bytes | None:
        sql = "SELECT jpeg FROM pictures JOIN digests USING (photo) WHERE digest = ?"
        return next((jpeg for (jpeg,) in self._database.read(sql, digest)), None)

    def picture_count(self) -> int:
        return int(self._database.read("SELECT count(*) FROM pictures")[0][0])

    # Subjects

    def strokes(self, album: int) -> dict[bytes, str]:
        sql = "SELECT digest, strokes FROM strokes JOIN digests USING (photo) WHERE album = ?"
        return dict(self._database.read(sql, album))

    def save_strokes(self, album: int, digest: bytes, path: str, strokes: str | None) -> None:
        with self._database.transaction() as db:
            key = album, _ensure_photo(db, digest, path)
            db.execute("DELETE FROM strokes WHERE album = ? AND photo = ?", key)
            if strokes:
                db.execute("INSERT INTO strokes VALUES (?, ?, ?)", (*key, strokes))


def _ensure_photo(db: sqlite3.Connection, digest: bytes, path: str) -> int:
    place = os.fsencode(path)
    for (photo,) in db.execute("SELECT photo FROM digests WHERE digest = ?", (digest,)).fetchall():
        db.execute("UPDATE photos SET path = ? WHERE id = ? AND path != ?", (place, photo, place))
        return int(photo)
    photo = db.execute("INSERT INTO photos (path) VALUES (?) RETURNING id", (place,)).fetchone()[0]
    db.execute("INSERT INTO digests VALUES (?, ?)", (digest, photo))
    return int(photo)
