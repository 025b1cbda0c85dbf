"""Folders and keywords become answers."""

import shutil

import pytest

from photosorter import cli
from photosorter.library.core import Library
from photosorter.store.records import Marks
from tests.library.exchange.sidecars import embed, packet, write_sidecar
from tests.library.owner import run, save, say


@pytest.fixture
def photos(tmp_path):
    names = ["Pets/Rex/a.jpg", "Pets/Rex/b.jpg", "Pets/cats/c.jpg", "d.jpg", "e.jpg"]
    files = [save(tmp_path / "photos" / name, "dog", seed) for seed, name in enumerate(names)]
    embed(files[0], packet("Été", "Beach"))
    write_sidecar(files[3], packet("été", "x" * 200))
    files[4].with_suffix(".xmp").write_text(packet("E\u0301te\u0301"), "utf-8")
    return tmp_path / "photos"


def said_yes(folder):
    """Each answered file's albums, without the guesses."""
    with Library(folder, features="pixels") as library:
        library.scan()
        albums, table = library.catalogue.albums(), library.table
        return {
            library.relative(path): [each.name for each in albums if each.id in marks.yes]
            for row, path in enumerate(table.paths)
            if (marks := table.marks(row)) != Marks()
        }


def test_alone_it_lists_what_there_is_and_answers_nothing(photos):
    (photos / "e.jpg.xmp").write_text("<x:xmpmeta")
    found = run("import", photos)
    counts = [{each["name"]: each["photos"] for each in found[k]} for k in ("folders", "keywords")]
    assert counts == [{"Pets": 3, "Pets/cats": 1, "Pets/Rex": 2}, {"Été": 3, "Beach": 1}]
    assert [each["path"] for each in found["skipped"]] == ["e.jpg.xmp"]
    assert "--folder Pets/Rex\t2 photos" in say("import", photos).splitlines()
    assert said_yes(photos) == {}


@pytest.mark.parametrize("scanned", [False, True])
def test_folders_and_keywords_fill_albums_of_their_names(photos, scanned):
    shutil.copy(photos / "Pets/Rex/b.jpg", photos / "Pets/cats/b.jpg")
    if scanned:
        run("scan", photos)
    run(
        "import",
        photos,
        "--folder",
        "Pets/Rex/",
        "--folder",
        photos / "Pets/cats",
        "--keyword",
        "ÉTÉ",
    )
    assert said_yes(photos) == {
        "Pets/Rex/a.jpg": ["Rex", "Été"],
        "Pets/Rex/b.jpg": ["Cats", "Rex"],
        "Pets/cats/b.jpg": ["Cats", "Rex"],
        "Pets/cats/c.jpg": ["Cats"],
        "d.jpg": ["Été"],
        "e.jpg": ["Été"],
    }


@pytest.mark.parametrize("correction", [["--not", "Rex"], ["--album", "Cats"]])
def test_importing_again_overrules_no_correction(photos, correction):
    run("import", photos, "--folder", "Pets/Rex")
    run("label", photos / "Pets/Rex/a.jpg", *correction)
    again = run("import", photos, "--folder", "Pets/Rex")
    assert again["albums"] == [{"name": "Rex", "photos": 1, "refused": 1}]
    assert "Rex" not in said_yes(photos)["Pets/Rex/a.jpg"]


@pytest.mark.parametrize(
    "wrong", [["--folder", "Ponies"], ["--folder", ".."], ["--keyword", "Hiver"]]
)
def test_a_name_that_is_not_there_stops_all_of_it(photos, wrong, capsys):
    assert cli.run(["import", str(photos), "--folder", "Pets", *wrong]) == 1
    assert f"“{wrong[1]}”" in capsys.readouterr().err
    assert len(run("albums")["albums"]) == 2


def test_an_import_is_one_step(library):
    library.scan()
    before = library.catalogue.albums()
    library.editor.import_albums([("Rex", [0, 1]), ("cats", [1, 2]), ("rex", [3])])
    assert [len(library.table.marks(row).yes) for row in range(5)] == [1, 2, 1, 1, 0]
    assert library.editor.undo() == "Import albums"
    assert {library.table.marks(row) for row in range(5)} == {Marks()}
    assert library.catalogue.albums() == before
