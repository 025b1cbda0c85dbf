"""Whatever a process does to the files of its databases, their locks hold."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from photosorter.photos.finding.walk import find_photos
from photosorter.photos.read import Unreadable, read
from photosorter.store import database, locks
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue

needs_pins = pytest.mark.skipif(not locks.AVAILABLE, reason="only Linux has locks of this kind")

OTHER = """
import sys
from pathlib import Path
from photosorter.store import database
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue

database.WAIT_SECONDS = 0.2
home, name = Path(sys.argv[1]), sys.argv[2]
catalogue, cache = Catalogue(home / "c.db"), Cache(home)
catalogue.ensure_album(name)
cache.save_state(name, b"kept")
catalogue.close()
cache.close()
"""


def other_process(home, name):
    return subprocess.run([sys.executable, "-c", OTHER, home, name], capture_output=True, text=True)


def look_into_every_file(home):
    """As Qt's file chooser does, to pick their icons."""
    for file in home.iterdir():
        file.read_bytes()


def scan_and_label(home):
    os.link(home / "c.db", home / "hard.jpg")
    for path in [each.path for each in find_photos(str(home)).photos] + [str(home / "c.db")]:
        with pytest.raises(Unreadable):
            read(path)


@pytest.mark.parametrize(
    "pry", [pytest.param(look_into_every_file, marks=needs_pins), scan_and_label]
)
def test_no_write_is_lost_after_the_files_were_opened(tmp_path, pry, monkeypatch):
    if pry is scan_and_label:  # as on systems that have no pins
        monkeypatch.setattr(locks, "AVAILABLE", False)
    with closing(Catalogue(tmp_path / "c.db")) as catalogue, closing(Cache(tmp_path)) as cache:
        cache.save_state("first", b"kept")
        pry(tmp_path)
        assert not other_process(tmp_path, "before").stderr
        catalogue.ensure_album("window")
        cache.save_state("window", b"kept")
        assert not other_process(tmp_path, "after").stderr
    with closing(Catalogue(tmp_path / "c.db")) as catalogue, closing(Cache(tmp_path)) as cache:
        names = [album.name for album in catalogue.albums()[2:]]
        assert names == ["before", "window", "after"]
        assert all(cache.state(name) for name in names)
    assert not list(tmp_path.glob("*-wal"))


@needs_pins
def test_a_write_still_keeps_other_writers_out(tmp_path):
    Catalogue(path := tmp_path / "c.db").close()
    with closing(database.Database(path, durable=True)) as file, file.transaction() as db:
        db.execute("INSERT INTO albums (name) VALUES ('window')")
        look_into_every_file(tmp_path)
        assert "locked" in other_process(tmp_path, "meanwhile").stderr
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
