"""What an earlier version stored opens whole. `make.py` says what the ZIP holds."""

import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from photosorter.learn.subject.strokes import Stroke
from photosorter.library.core import Library
from photosorter.store import schema
from photosorter.store.records import Album
from tests.library.owner import answered, private, retag, run

ANSWERS = {
    **{f"cat{seed}.jpg": ["Cats"] for seed in range(3)},
    "cat3.jpg": [],
    "scene0.jpg": [],
    "scene1.jpg": [],
    "dog0.jpg": ["Dogs", "Rëx"],
    "dog1.jpg": ["Dogs"],
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), tmp_path)
    monkeypatch.setenv("PHOTOSORTER_CATALOG", str(tmp_path / "catalogue.db"))
    monkeypatch.chdir(tmp_path)


def dump(file):
    with closing(sqlite3.connect(file)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], list(db.iterdump())


def test_the_catalogue_is_copied_and_then_upgraded_with_all_that_it_held():
    before = dump("catalogue.db")
    assert (answered("photos"), private("photos")) == (ANSWERS, {"cat3.jpg"})
    assert dump("catalogue.db.format-1") == before
    assert (before[0], dump("catalogue.db")[0]) == (1, len(schema.MIGRATIONS))
    with Library(features="pixels") as library:
        assert library.catalogue.albums()[2:] == [Album(3, "Rëx", True, 0.5)]
        assert list(library.editor.strokes(1).values()) == [[Stroke(True, 0.1, ((0.5, 0.5),))]]
        assert library.catalogue.picture_count() == len(ANSWERS)


def test_its_fingerprints_still_know_a_rewritten_photo():
    retag(Path("photos/dog0.jpg")).rename("photos/renamed.jpg")
    assert answered("photos")["renamed.jpg"] == ["Dogs", "Rëx"]


@pytest.mark.parametrize("upgraded_first", [False, True])
def test_its_backup_can_be_restored(upgraded_first):
    if upgraded_first:
        run("label", "photos/cat0.jpg", "--favourite")
    Path("catalogue.db").unlink()
    run("restore")
    assert (answered("photos"), private("photos")) == (ANSWERS, {"cat3.jpg"})


def test_its_never_share_marks_hold_twins_back_even_without_their_files():
    with Image.open("photos/cat3.jpg") as picture:
        picture.save("photos/copy.jpg", quality=60)
    Path("photos/cat3.jpg").unlink()
    with Library("photos", features="pixels") as library:
        library.scan()
        rows = [library.row(f"photos/{name}.jpg") for name in ("copy", "cat0")]
        assert library.twins.held(rows).tolist() == [True, False]


def test_its_export_folder_is_updated_in_place():
    assert run("export", "photos", "sent", "--album", "Cats", "--new", "--dry-run")["files"] == []
    run("label", "photos/cat1.jpg", "--never-share")
    done = run("export", "photos", "sent", "--album", "Cats", "--zip", "--gallery")
    assert sorted(file["path"] for file in done["files"]) == ["Cats/cat0.jpg", "Cats/cat2.jpg"]
    assert sorted(file.name for file in Path("sent").iterdir()) == ["Cats", "Cats.zip"]
    assert not Path("sent/Cats/cat1.jpg").exists()
    assert not any("cat1" in name for name in zipfile.ZipFile("sent/Cats.zip").namelist())
    assert not Path("sent/Cats/gallery").exists()  # copies this light are their own tiles
    assert Path("sent/Cats/index.html").read_text("utf-8").count("--aspect:") == 2


def test_its_exact_copies_are_known_and_kept():
    copies = {file: file.read_bytes() for file in Path("exact/Dogs").glob("*.jpg")}
    done = run("export", "photos", "exact", "--album", "Dogs", "--originals")
    assert [file["changed"] for file in done["files"]] == [False, False]
    assert {file: file.read_bytes() for file in Path("exact").rglob("*.jpg")} == copies


@pytest.mark.parametrize("operator", ["tree.op", "logistic.op"])
def test_its_operators_give_the_same_pictures(operator):
    assert run("operator", "eval", operator, "before", "after")["error"] == 0
