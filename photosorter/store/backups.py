"""The catalogue's rolling backup, and going back to it."""

import os
import shutil
import tempfile
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from photosorter.errors import PhotoSorterError
from photosorter.held_files import patiently
from photosorter.store.database import SIDE_FILES, Database, create_private
from photosorter.store.schema import version_of

BACKUPS = (".backup", ".backup-earlier")
DAMAGE_NOTE = ".damaged"
ABANDONED_SECONDS = 3600


def _beside(catalogue: Path, ending: str) -> Path:
    return catalogue.with_name(catalogue.name + ending)


def _dated(catalogue: Path, word: str) -> Path:
    return _beside(catalogue, f".{word}-{datetime.now():%Y%m%d-%H%M%S-%f}")


def back_up(database: Database) -> None:
    """Keep a copy of now, and the last one from an earlier day.

    The examples' small pictures are left out: they are nearly all of the bytes, and the next
    scan makes them again.
    """
    latest = _beside(database.path, ".backup")
    prefix = ".photosorter-backup-"
    for left in latest.parent.glob(f"{prefix}*"):  # by a process that was killed
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(left)
    with tempfile.TemporaryDirectory(
        dir=latest.parent, prefix=prefix, ignore_cleanup_errors=True
    ) as scratch:
        copy = Database(
            Path(scratch, "copy"), durable=True, damaged=lambda _: database.damaged(database.path)
        )
        try:
            if database.path.exists():
                _copy_without_pictures(database, copy)
            else:  # it was deleted while open, and only its connections can still read it
                database.copy_to(copy.path)
        finally:
            copy.close()
        if latest.exists() and time.localtime(latest.stat().st_mtime)[:3] != time.localtime()[:3]:
            earlier = shutil.copy2(latest, Path(scratch, "earlier"))
            patiently(os.replace, earlier, _beside(database.path, ".backup-earlier"))
        patiently(os.replace, copy.path, latest)


def _copy_without_pictures(database: Database, copy: Database) -> None:
    database.check_in_place()
    with database.connection(), copy.connection() as db, db:  # the first holds the locks
        db.execute("ATTACH ? AS live", (os.fsencode(database.path),))
        db.execute("BEGIN")
        parts = "SELECT type, name, sql FROM live.sqlite_master WHERE name NOT LIKE 'sqlite%'"
        for kind, name, sql in db.execute(parts).fetchall():
            db.execute(sql)
            if kind == "table" and name != "pictures":
                db.execute(f"INSERT INTO main.{name} SELECT * FROM live.{name}")
        for stamp in ("application_id", "user_version"):
            value = db.execute(f"PRAGMA live.{stamp}").fetchone()[0]
            db.execute(f"PRAGMA main.{stamp} = {value}")


def _retire(catalogue: Path) -> None:
    """A new, empty catalogue must never roll over the backup of the one before it."""
    for ending in BACKUPS:
        with suppress(FileNotFoundError, NotADirectoryError):
            patiently(_beside(catalogue, ending).replace, _dated(catalogue, ending[1:]))


def exist(catalogue: Path) -> bool:
    return any(_beside(catalogue, ending).exists() for ending in BACKUPS)


def note_damage(catalogue: Path) -> None:
    """So that no backup is made of it, and the next start checks all of the file."""
    with suppress(OSError):
        create_private(_beside(catalogue, DAMAGE_NOTE))


def damage_was_noted(catalogue: Path) -> bool:
    return _beside(catalogue, DAMAGE_NOTE).exists()


def forget_damage(catalogue: Path) -> None:
    _beside(catalogue, DAMAGE_NOTE).unlink(missing_ok=True)


def newest(catalogue: Path) -> Path | None:
    """The newest backup that is itself sound."""
    for path in (_beside(catalogue, ending) for ending in BACKUPS):
        database = Database(path, durable=False)
        try:
            if path.exists() and version_of(database, thorough=True):
                return path
        except PhotoSorterError:
            continue
        finally:
            database.close()
    return None


def start_again(catalogue: Path, backup: Path | None) -> Path | None:
    """Set the catalogue aside, put a backup or nothing in its place, and say where it went."""
    aside = _dated(catalogue, "set-aside")
    partial = _beside(catalogue, ".restoring")
    if backup:  # first, so that a full disk leaves everything as it was
        create_private(partial)
        patiently(shutil.copyfile, backup, partial)
    for ending in (*SIDE_FILES, ""):
        if _beside(catalogue, ending).exists():
            patiently(_beside(catalogue, ending).replace, _beside(aside, ending))
    if backup:
        patiently(partial.replace, catalogue)
    else:
        _retire(catalogue)
    return aside if aside.exists() else None
