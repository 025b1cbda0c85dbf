"""The catalogue survives new versions, damage and company."""

import os
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from photosorter.errors import PhotoSorterError
from photosorter.library.runtime import recovery
from photosorter.library.runtime.configuration import Preferences
from photosorter.store import schema
from photosorter.store.catalogue import Catalogue
from photosorter.store.records import Marks

CATS = Marks(yes=frozenset({1}))


@pytest.fixture
def path(tmp_path):
    """A catalogue with one answer, and so with a backup."""
    answer(tmp_path / "data/c.db", b"first")
    return tmp_path / "data/c.db"


def answer(path, digest):
    with closing(Catalogue(path)) as catalogue:
        catalogue.change({digest: os.fsdecode(b"/caf\xc3\xa9.jpg")}, lambda _, marks: marks.also(1))


def marks(path):
    with closing(recovery.open_catalogue(path)) as catalogue:
        return catalogue.marks()


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def spoil(path, table):
    ((page,),) = sql(path, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")
    ((size,),) = sql(path, "PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xaa" * size)


def test_a_new_catalogue_has_a_format_and_two_albums(path):
    assert sql(path, "PRAGMA user_version") == [(len(schema.MIGRATIONS),)]
    assert sql(path, "SELECT name FROM albums") == [("Cats",), ("Dogs",)]


@pytest.mark.parametrize("name", ["", " ", "x" * 101, "a\0b", "caf\udce9"])
def test_a_name_that_is_not_text_is_refused(path, name):
    with closing(Catalogue(path)) as catalogue, pytest.raises(PhotoSorterError, match="name"):
        catalogue.ensure_album(name)


def test_a_migration_is_backed_up_first(path, monkeypatch):
    now = len(schema.MIGRATIONS)
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, ("DELETE FROM answers",)))
    assert marks(path) == {}
    assert sql(path, "PRAGMA user_version") == [(now + 1,)]
    monkeypatch.undo()
    assert marks(path.with_name(f"c.db.format-{now}")) == {b"first": CATS}


def test_a_failed_migration_changes_nothing(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, ("DELETE FROM answers", "oops")))
        with pytest.raises(PhotoSorterError):
            Catalogue(path)
    assert marks(path) == {b"first": CATS}


@pytest.mark.parametrize(
    ("change", "why"), [("user_version = 99", "newer"), ("application_id = 7", "not a Photo")]
)
def test_a_newer_or_foreign_file_is_refused_untouched(path, change, why):
    sql(path, f"PRAGMA {change}")
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    with pytest.raises(PhotoSorterError, match=why):
        Catalogue(path)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"rubbish" * 999),
        lambda path: path.write_bytes(b""),
        lambda path: os.truncate(path, 9000),
        lambda path: spoil(path, "answers"),
    ],
)
def test_a_damaged_catalogue_is_set_aside_for_its_backup(path, damage):
    damage(path)
    damaged = path.read_bytes()
    for _ in range(2):
        with pytest.raises(recovery.CatalogueDamaged, match="photosorter restore"):
            marks(path)
    assert recovery.restore(path).read_bytes() == damaged
    assert marks(path) == {b"first": CATS}
    answer(path, b"second")
    assert len(marks(path.with_name("c.db.backup"))) == 2


def test_damage_met_later_offers_the_backup_then_and_at_the_next_start(path):
    spoil(path, "pictures")
    with closing(recovery.open_catalogue(path)) as catalogue:
        catalogue.change({b"first": "a.jpg"}, lambda *_: Marks())
        with pytest.raises(recovery.CatalogueDamaged, match="photosorter restore"):
            catalogue.picture(b"first")
    with pytest.raises(recovery.CatalogueDamaged):
        marks(path)
    recovery.restore(path)
    assert marks(path) == {b"first": CATS}


def test_a_garbled_column_name_counts_as_damage(path):
    path.write_bytes(path.read_bytes().replace(b"never_share", b"nevxr_share"))
    with pytest.raises(recovery.CatalogueDamaged):
        marks(path)


def test_an_earlier_days_backup_stands_in_for_a_damaged_one(path):
    os.utime(latest := path.with_name("c.db.backup"), (10**9, 10**9))
    answer(path, b"second")
    answer(path, b"third")
    latest.write_bytes(b"rubbish" * 999)
    recovery.restore(path)
    assert marks(path) == {b"first": CATS}


def test_a_vanished_catalogue_is_not_started_afresh(path):
    path.unlink()
    for _ in range(2):
        with pytest.raises(recovery.CatalogueDamaged, match=r"is missing.*photosorter restore"):
            marks(path)
    assert recovery.restore(path) is None
    assert marks(path) == {b"first": CATS}


def test_a_catalogue_whose_drive_is_away_is_not_started_afresh(tmp_path):
    path = tmp_path / "drive/c.db"
    Preferences(catalogue=str(path)).save()
    with pytest.raises(recovery.CatalogueDamaged, match="is missing"):
        marks(path)
    assert not path.parent.exists()
    recovery.restore(path, empty=True)
    assert marks(path) == {}


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps an open file in its place")
def test_a_catalogue_deleted_while_open_takes_no_answer_and_loses_none(path):
    with closing(recovery.open_catalogue(path)) as catalogue:
        catalogue.change({b"second": "b.jpg"}, lambda *_: CATS)
        path.unlink()
        with pytest.raises(recovery.CatalogueDamaged, match="is missing"):
            catalogue.change({b"third": "c.jpg"}, lambda *_: CATS)
    recovery.restore(path)
    assert marks(path) == {b"first": CATS, b"second": CATS}


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps an open file in its place")
def test_a_catalogue_restored_while_open_takes_no_answer(path):
    with closing(recovery.open_catalogue(path)) as catalogue:
        recovery.restore(path)
        with pytest.raises(PhotoSorterError, match="was replaced"):
            catalogue.change({b"second": "b.jpg"}, lambda *_: CATS)
    assert marks(path) == {b"first": CATS}


def test_a_fresh_start_never_rolls_over_the_old_backup(path):
    path.unlink()
    recovery.restore(path, empty=True)
    answer(path, b"second")
    (retired,) = path.parent.glob("c.db.backup-2*")
    assert marks(retired) == {b"first": CATS}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_the_owner_can_read_any_of_it(path):
    recovery.restore(path)
    with closing(Catalogue(path)):
        for file in (path.parent, *path.parent.iterdir()):
            assert not stat.S_IMODE(file.stat().st_mode) & 0o077, file


WRITER = """
import sys
from pathlib import Path
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue

home, name = Path(sys.argv[1]), sys.argv[2]
for turn in range(10):
    catalogue, cache = Catalogue(home / "new.db"), Cache(home / "cache")
    album = catalogue.ensure_album(f"{name} {turn}")
    catalogue.change({b"same": "a.jpg"}, lambda _, marks: marks.also(album.id))
    cache.save_vector("method", album.name.encode(), b"vector")
    catalogue.close()
    cache.close()
"""


def test_several_processes_create_and_share_both_files(tmp_path):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, tmp_path, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len(marks(tmp_path / "new.db")[b"same"].yes) == 30
    assert sql(next(tmp_path.glob("cache/*.db")), "SELECT count(*) FROM vectors") == [(30,)]
