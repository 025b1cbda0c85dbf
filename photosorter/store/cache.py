"""The cache: whatever can be made again from the photos. It may vanish at any moment."""

import json
import os
import secrets
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from photosorter.errors import PhotoSorterError
from photosorter.held_files import patiently
from photosorter.message import Message
from photosorter.photos.finding.walk import CACHE_MARKER
from photosorter.store.database import SIDE_FILES, Damaged, Database
from photosorter.store.records import Finding, Note, Remembered, StageKey, Traits

T = TypeVar("T")

FILE_NAME = "cache-2.db"
EARLIER_FILES = "cache-1.db*"
# A table that is not as it is written here is made again, empty, and the others are kept.
# Thumbnails and vectors have tables of their own, so that reading one never pages in the other.
SCHEMA = {
    "files": """TABLE files (path BLOB PRIMARY KEY, size INTEGER, mtime_ns INTEGER,
        ctime_ns INTEGER, digest BLOB, problem TEXT) WITHOUT ROWID""",
    "notes": f"TABLE notes (path BLOB PRIMARY KEY, {', '.join(Note._fields)}) WITHOUT ROWID",
    "traits": f"""TABLE traits (stage TEXT, digest BLOB PRIMARY KEY,
        {", ".join(Traits._fields)}) WITHOUT ROWID""",
    "thumbnails": "TABLE thumbnails (stage TEXT, digest BLOB PRIMARY KEY, jpeg BLOB)",
    "thumbnail_stages": "INDEX thumbnail_stages ON thumbnails (stage, digest)",
    "vectors": "TABLE vectors (stage TEXT, digest BLOB, vector BLOB, PRIMARY KEY (stage, digest))",
    "states": """TABLE states (name TEXT PRIMARY KEY, photos INTEGER, checksum INTEGER,
        state BLOB)""",
    "outlines": "TABLE outlines (root BLOB PRIMARY KEY, form TEXT, checksum INTEGER, data BLOB)",
}
RESULT_TABLES = ("traits", "thumbnails", "vectors")
BATCH = 500
_DROP_OUTLINES = "DELETE FROM outlines WHERE instr(?, root) = 1"  # those that hold this path


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.generation = 0
        """Goes up whenever the contents were lost, which calls for another scan."""
        self._database = Database(folder / FILE_NAME, durable=False)
        self._ready = self._was_ready = False
        self._lock = threading.Lock()

    def close(self) -> None:
        self._database.close()

    def size(self) -> int:
        return sum(file.stat().st_size for file in self.folder.glob(f"{FILE_NAME}*"))

    def clear(self) -> None:
        with self._lock:
            self._database.close()
            self._ready = self._was_ready = False
            self.generation += 1
            try:
                for ending in (*SIDE_FILES, ""):
                    patiently(Path(f"{self._database.path}{ending}").unlink, missing_ok=True)
            except OSError as error:
                why = Message.tr("Could not clear the cache: {cause}.", cause=error.strerror)
                raise PhotoSorterError(why) from error

    def files_under(self, root: str, traits: Sequence[str], but: Iterable[str] = ()) -> Remembered:
        """With the traits of these names, `but` not the files under those folders."""
        rows = self._read(
            f"""SELECT path, files.size, mtime_ns, ctime_ns, problem, traits.digest,
            {", ".join(traits)} FROM files LEFT JOIN traits USING (digest)
            WHERE path >= ? AND path < ?""",
            *_paths_under(root),
        )
        if passed := tuple(_paths_under(folder)[0] for folder in but):
            rows = [row for row in rows if not row[0].startswith(passed)]
        read = [place for place, row in enumerate(rows) if row[5]]
        return Remembered(
            [os.fsdecode(row[0]) for row in rows],
            [[row[at] for row in rows] for at in (1, 2, 3)],
            {place: Message.from_stored(row[4]) for place, row in enumerate(rows) if row[4]},
            read,
            [rows[place][5] for place in read],
            {name: [rows[place][at] for place in read] for at, name in enumerate(traits, 6)},
        )

    def outline(self, root: str, form: str) -> bytes | None:
        """What `keep_outline` was given, unless `files_under` may since have changed."""
        sql = "SELECT checksum, data FROM outlines WHERE root = ? AND form = ?"
        found = self._read(sql, _paths_under(root)[0], form)
        return next((data for checksum, data in found if zlib.crc32(data) == checksum), None)

    def keep_outline(self, root: str, form: str, make: Callable[[], bytes]) -> None:
        """Unless there is one. A change while it is made takes its place away, so it is lost."""
        key, ticket = _paths_under(root)[0], secrets.token_hex()
        if self._read("SELECT 1 FROM outlines WHERE root = ? AND form = ?", key, form):
            return
        self._use(lambda db: _put(db, "outlines", key, ticket, 0, b""), write=True)
        data = make()
        sql = "UPDATE outlines SET (form, checksum, data) = (?, ?, ?) WHERE form = ?"
        self._use(lambda db: db.execute(sql, (form, zlib.crc32(data), data, ticket)), write=True)

    def file(self, path: str, size: int, mtime_ns: int, ctime_ns: int) -> Finding | None:
        """The digest or the problem of a file that is as it was."""
        sql = "SELECT * FROM files WHERE (path, size, mtime_ns, ctime_ns) = (?, ?, ?, ?)"
        rows = self._read(sql, os.fsencode(path), size, mtime_ns, ctime_ns)
        if not rows:
            return None
        *facts, problem = rows[0][1:]
        return Finding(path, *facts)._replace(problem=problem and Message.from_stored(problem))

    def notes_under(self, root: str) -> dict[str, Note]:
        rows = self._read("SELECT * FROM notes WHERE path >= ? AND path < ?", *_paths_under(root))
        return {
            os.fsdecode(row[0]): Note._make((*row[1:-1], _problems(row[-1]) if row[-1] else ()))
            for row in rows
        }

    def save_notes(self, notes: Mapping[str, Note]) -> None:
        def insert(db: sqlite3.Connection) -> None:
            for path, note in notes.items():
                problems = [(sidecar, why.stored()) for sidecar, why in note.problems]
                text = json.dumps(problems) if problems else None
                _put(db, "notes", os.fsencode(path), *note[:-1], text)

        self._use(insert, write=True)

    def forget_files(self, paths: Iterable[str]) -> None:
        rows = [(os.fsencode(path),) for path in paths]

        def delete(db: sqlite3.Connection) -> None:
            for table in ("files", "notes"):
                db.executemany(f"DELETE FROM {table} WHERE path = ?", rows)
            db.executemany(_DROP_OUTLINES, rows)

        self._use(delete, write=True)

    def forget_photos(self, digests: Iterable[bytes], *, even_if_here: bool = False) -> None:
        """Drop every result for these photos, but not of those that some known file still holds.

        With `even_if_here` theirs go too, and the next scan runs every stage on them again.
        """
        rows = [(digest,) for digest in digests]

        def delete(db: sqlite3.Connection) -> None:
            db.execute("CREATE TEMP TABLE gone (digest BLOB PRIMARY KEY)")
            db.executemany("INSERT OR IGNORE INTO gone VALUES (?)", rows)
            if not even_if_here:
                db.execute("DELETE FROM gone WHERE digest IN (SELECT digest FROM files)")
            for table in RESULT_TABLES:
                db.execute(f"DELETE FROM {table} WHERE digest IN gone")
            db.execute("DELETE FROM outlines WHERE EXISTS (SELECT 1 FROM gone)")
            db.execute("DROP TABLE gone")

        self._use(delete, write=True)

    def save(self, findings: Sequence[Finding]) -> None:
        def insert(db: sqlite3.Connection) -> None:
            for each in findings:
                problem = each.problem and each.problem.stored()
                _put(db, "files", os.fsencode(each.path), *each[1:5], problem)
                db.execute(_DROP_OUTLINES, (os.fsencode(each.path),))
                if each.results and each.traits and each.traits.duration:
                    db.execute("DELETE FROM outlines")  # its copies may have another tile now
                for key, result in each.results.items():
                    values = result if isinstance(result, Traits) else (result,)
                    _put(db, key.table, key.name, each.digest, *values)

        self._use(insert, write=True)

    def finished(self, keys: Sequence[StageKey]) -> set[bytes]:
        """The photos that have results of all these stages."""
        sql = " INTERSECT ".join(f"SELECT digest FROM {key.table} WHERE stage = ?" for key in keys)
        return {row[0] for row in self._read(f"{sql} ORDER BY 1", *(key.name for key in keys))}

    def unfinished(self, digest: bytes, keys: Sequence[StageKey]) -> list[StageKey]:
        """Those of the stages that have no result for a photo."""
        asked = (f"EXISTS (SELECT 1 FROM {k.table} WHERE stage = ? AND digest = ?)" for k in keys)
        values = (value for key in keys for value in (key.name, digest))
        found = self._read(f"SELECT {', '.join(asked)}", *values)[0]
        return [key for key, has in zip(keys, found, strict=True) if not has]

    def traits(self, digest: bytes) -> Traits | None:
        rows = self._read("SELECT * FROM traits WHERE digest = ?", digest)
        return Traits(*rows[0][2:]) if rows else None

    def sketches(self, digests: Sequence[bytes] | None = None) -> dict[bytes, bytes]:
        """Of all photos, or of these at least."""
        sql = "SELECT digest, sketch FROM traits"
        if digests is None or len(digests) > BATCH:
            return dict(self._read(sql))
        return dict(self._read(f"{sql} WHERE digest IN ({','.join('?' * len(digests))})", *digests))

    def thumbnail(self, digest: bytes) -> bytes | None:
        rows = self._read("SELECT jpeg FROM thumbnails WHERE digest = ?", digest)
        return rows[0][0] if rows else None

    def encoded(self, method: str) -> set[bytes]:
        return self.finished([StageKey("vectors", method)])

    def vectors(self, method: str, digests: Sequence[bytes]) -> dict[bytes, bytes]:
        """At most `BATCH` at a time."""
        marks = ", ".join("?" * len(digests))
        sql = f"SELECT digest, vector FROM vectors WHERE stage = ? AND digest IN ({marks})"
        return dict(self._read(sql, method, *digests))

    def save_vector(self, method: str, digest: bytes, vector: bytes) -> None:
        self._use(lambda db: _put(db, "vectors", method, digest, vector), write=True)

    def forget_vectors(self, method: str) -> None:
        """Those under every name that starts with this one."""
        sql = "DELETE FROM vectors WHERE instr(stage, ?) = 1"
        self._use(lambda db: db.execute(sql, (method,)), write=True)

    def state(self, name: str) -> tuple[bytes, int] | None:
        """A compiled network or something fitted, and how many photos there were to fit it on."""
        for photos, checksum, state in self._read(
            "SELECT photos, checksum, state FROM states WHERE name = ?", name
        ):
            if zlib.crc32(state) == checksum:
                return state, photos
        return None

    def save_state(self, name: str, state: bytes, photos: int = 0) -> None:
        checksum = zlib.crc32(state)
        self._use(lambda db: _put(db, "states", name, photos, checksum, state), write=True)

    def _read(self, sql: str, *values: object) -> list[Any]:
        return self._use(lambda db: db.execute(sql, values).fetchall(), write=False)

    def _use(self, work: Callable[[sqlite3.Connection], T], *, write: bool) -> T:
        def attempt() -> T:
            self._create()
            # A read is one statement, which needs no transaction around it.
            with self._database.transaction() if write else self._database.connection() as db:
                return work(db)

        if self._ready and not self._database.path.exists():
            self.clear()
        try:
            return attempt()
        except Damaged:
            self.clear()
        except PhotoSorterError:
            # Another thread or process may have emptied the file, tables and all. If the query
            # itself is at fault it fails again, and nothing is lost.
            self._ready = False
        return attempt()

    def _create(self) -> None:
        with self._lock:
            if self._ready:
                return
            self._database.use_write_ahead_log()
            with self._database.transaction(write=False) as db:
                sound = not any(_differs(db, name) for name in SCHEMA)
            if not sound:
                with self._database.transaction() as db:
                    _make_tables(db)
                self.generation += self._was_ready
            for earlier in self.folder.glob(EARLIER_FILES):
                with suppress(OSError):  # on Windows, an earlier version may have it open
                    earlier.unlink()
            # In a folder that holds other things too, the marker would hide them from backups.
            if all(
                name.startswith((FILE_NAME, "decoding", "dragged", "exporting"))
                for name in os.listdir(self.folder)
            ):
                (self.folder / CACHE_MARKER).write_text(
                    "Signature: 8a477f597d28d172789f06886806bc55\n"
                )
            self._ready = self._was_ready = True


def _paths_under(root: str) -> tuple[bytes, bytes]:
    """The first such path, and the first after them all."""
    prefix = os.fsencode(os.path.join(root, ""))
    return prefix, prefix[:-1] + bytes([prefix[-1] + 1])


def _problems(text: str) -> tuple[tuple[str, Message], ...]:
    return tuple((path, Message.from_stored(why)) for path, why in json.loads(text))


def _differs(db: sqlite3.Connection, name: str) -> bool:
    sql = "SELECT 1 FROM sqlite_master WHERE name = ? AND sql = ?"
    return db.execute(sql, (name, f"CREATE {SCHEMA[name]}")).fetchone() is None


def _make_tables(db: sqlite3.Connection) -> None:
    for name, definition in SCHEMA.items():
        if _differs(db, name):
            db.execute(f"DROP {definition.split()[0]} IF EXISTS {name}")
            db.execute(f"CREATE {definition}")
    db.execute("DELETE FROM outlines")


def _put(db: sqlite3.Connection, table: str, *values: object) -> None:
    db.execute(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(values))})", values)
