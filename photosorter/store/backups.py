"""The catalogue's rolling backup, and going back to it."""

import os
import shutil
import tempfile
import time
from datetime import datetime
from pathlib import Path

from photosorter.errors import PhotoSorterError
from photosorter.store.database import SIDE_FILES, Database, create_private
from photosorter.store.schema import version_of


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
    with tempfile.TemporaryDirectory(dir=latest.parent, prefix=".backup-") as scratch:
        copy = Database(Path(scratch, "copy"), durable=True)
        try:
            with copy.connection() as db, db:
                db.execute("ATTACH ? AS live", (os.fsencode(database.path),))
                db.execute("BEGIN")
                parts = (
                    "SELECT type, name, sql FROM live.sqlite_master WHERE name NOT LIKE 'sqlite%'"
                )
                for kind, name, sql in db.execute(parts).fetchall():
                    db.execute(sql)
                    if kind == "table" and name != "pictures":
                        db.execute(f"INSERT INTO main.{name} SELECT * FROM live.{name}")
                for stamp in ("application_id", "user_version"):
                    value = db.execute(f"PRAGMA live.{stamp}").fetchone()[0]
                    db.execute(f"PRAGMA main.{stamp} = {value}")
        finally:
            copy.close()
        if latest.exists() and time.localtime(latest.stat().st_mtime)[:3] != time.localtime()[:3]:
            shutil.copy2(latest, _beside(database.path, ".backup-earlier"))
        os.replace(copy.path, latest)


def retire(catalogue: Path) -> None:
    """A new, empty catalogue must never roll over the backup of the one before it."""
    latest = _beside(catalogue, ".backup")
    if latest.exists():
        latest.replace(_dated(catalogue, "backup"))


def newest(catalogue: Path) -> Path | None:
    """The newest backup that is itself sound."""
    for path in (_beside(catalogue, ".backup"), _beside(catalogue, ".backup-earlier")):
        database = Database(path, durable=False)
        try:
            if path.exists() and version_of(database):
                return path
        except PhotoSorterError:
            continue
        finally:
            database.close()
    return None


def start_again(catalogue: Path, backup: Path | None) -> Path:
    """Set the catalogue aside, put a backup or nothing in its place, and say where it went."""
    aside = _dated(catalogue, "set-aside")
    for ending in (*SIDE_FILES, ""):
        if _beside(catalogue, ending).exists():
            _beside(catalogue, ending).replace(_beside(aside, ending))
    if backup:
        partial = _beside(catalogue, ".restoring")
        create_private(partial)
        os.replace(shutil.copyfile(backup, partial), catalogue)
    return aside
