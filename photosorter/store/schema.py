"""The catalogue's format, and the steps that bring any earlier one up to date."""

from collections.abc import Sequence

from photosorter.errors import PhotoSorterError
from photosorter.message import Message
from photosorter.store.database import Database

APPLICATION_ID = int.from_bytes(b"PhSo")

# Step n turns format n into format n + 1. A released step never changes: add another.
MIGRATIONS: Sequence[Sequence[str]] = (
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        """CREATE TABLE albums (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            particular INTEGER NOT NULL DEFAULT 0,
            strictness REAL NOT NULL DEFAULT 0,
            deleted INTEGER NOT NULL DEFAULT 0)""",
        """CREATE TABLE photos (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path BLOB NOT NULL,
            fingerprint BLOB,
            chosen_among INTEGER NOT NULL DEFAULT 0,
            never_share INTEGER NOT NULL DEFAULT 0)""",
        """CREATE TABLE digests (
            digest BLOB PRIMARY KEY,
            photo INTEGER NOT NULL REFERENCES photos) WITHOUT ROWID""",
        "CREATE INDEX digests_by_photo ON digests (photo)",
        """CREATE TABLE answers (
            photo INTEGER NOT NULL REFERENCES photos,
            album INTEGER NOT NULL REFERENCES albums,
            yes INTEGER NOT NULL,
            PRIMARY KEY (photo, album)) WITHOUT ROWID""",
        "CREATE TABLE pictures (photo INTEGER PRIMARY KEY REFERENCES photos, jpeg BLOB NOT NULL)",
        """CREATE TABLE strokes (
            album INTEGER NOT NULL REFERENCES albums,
            photo INTEGER NOT NULL REFERENCES photos,
            strokes TEXT NOT NULL,
            PRIMARY KEY (album, photo))""",
        """CREATE TABLE copies (
            destination TEXT NOT NULL,
            path TEXT NOT NULL,
            album INTEGER NOT NULL REFERENCES albums,
            photo INTEGER REFERENCES photos,
            recipe TEXT NOT NULL,
            digest BLOB NOT NULL,
            size INTEGER NOT NULL,
            mtime_ns INTEGER NOT NULL,
            UNIQUE (destination, path, digest))""",
        """CREATE TABLE sent (
            album INTEGER NOT NULL REFERENCES albums,
            photo INTEGER NOT NULL REFERENCES photos,
            PRIMARY KEY (album, photo)) WITHOUT ROWID""",
        "INSERT INTO albums (name) VALUES ('Cats'), ('Dogs')",
    ),
    (
        "ALTER TABLE albums ADD inside INTEGER",
        "ALTER TABLE albums ADD kind TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE albums ADD description TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE photos ADD may_share INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE photos ADD favourite INTEGER",
        "ALTER TABLE photos ADD turn INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE photos ADD sharing_said INTEGER NOT NULL DEFAULT 0",
        "CREATE INDEX private_photos ON photos (id) WHERE never_share",
        "CREATE INDEX released_photos ON photos (id) WHERE may_share",
        "CREATE TABLE miniatures (digest BLOB PRIMARY KEY, taken REAL, jpeg BLOB NOT NULL)",
        """CREATE TABLE tagged (
            photo INTEGER NOT NULL REFERENCES photos,
            keyword TEXT NOT NULL,
            PRIMARY KEY (photo, keyword)) WITHOUT ROWID""",
        "CREATE TABLE left_out (folder BLOB PRIMARY KEY) WITHOUT ROWID",
        """CREATE TABLE friends (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            habits TEXT NOT NULL)""",
        """CREATE TABLE sent_to (
            friend INTEGER NOT NULL REFERENCES friends,
            photo INTEGER NOT NULL REFERENCES photos,
            PRIMARY KEY (friend, photo)) WITHOUT ROWID""",
    ),
)
# When two photos turn out to be one, their rows in these tables go to the one that stays.
FOLLOW_THE_PHOTO = ("digests", "strokes", "copies", "sent", "sent_to", "tagged")


def version_of(database: Database, *, thorough: bool = False) -> int:
    """The format of a sound catalogue that this program can use; 0 for a new one."""
    with database.transaction(write=False) as db:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        ours = db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        if tables and not ours:
            raise PhotoSorterError(
                Message.tr("{file} is not a Photo Sorter catalogue.", file=database.path)
            )
        if version > len(MIGRATIONS):
            raise PhotoSorterError(
                Message.tr(
                    "{file} was made by a newer Photo Sorter (format {version}). "
                    "Update Photo Sorter to open it.",
                    file=database.path,
                    version=version,
                )
            )
        # Usually only the small tables, so that opening stays quick. Other damage shows on use.
        small = tables & {"albums", "answers", "digests", "photos"}
        for check in ["integrity_check"] if thorough else [f"quick_check({t})" for t in small]:
            if db.execute(f"PRAGMA {check}").fetchone()[0] != "ok":
                raise database.damaged(database.path)
    return version


def bring_up_to_date(database: Database, version: int) -> None:
    database.use_write_ahead_log()
    if version == len(MIGRATIONS):
        return
    with database.transaction() as db:
        # Read again under the lock: another process may have got here first.
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if 0 < version < len(MIGRATIONS):
            database.copy_to(database.path.with_name(f"{database.path.name}.format-{version}"))
        for reached, step in enumerate(MIGRATIONS[version:], version + 1):
            for statement in (*step, f"PRAGMA user_version = {reached}"):
                db.execute(statement)
