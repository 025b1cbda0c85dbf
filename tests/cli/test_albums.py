"""Making and changing albums, and the marks that are not answers."""

import pytest

from photosorter import cli
from photosorter.library.core import Library
from photosorter.store.records import Marks
from tests.library.owner import answered, retag, run, save, say


def places():
    return {each["name"]: each["inside"] for each in run("albums")["albums"]}


def test_an_album_of_one_dog_is_listed_inside_dogs_before_any_scan(tmp_path, network_ready):
    dogs = [save(tmp_path / f"photos/{seed}.jpg", "dog", seed) for seed in range(3)]
    run("label", *dogs, "--album", "Rex")
    listed = run("albums", "--features", "network")["albums"]
    assert [each["inside"] for each in listed] == [None, None, "Dogs"]


def test_an_album_is_made_moved_renamed_and_deleted(tmp_path):
    photo = save(tmp_path / "photos/a.jpg", "scene")  # of no kind, so only the owner places it
    made = run("album", "Rex", "--inside", "dogs", "--particular")
    said = {"name": "Rex", "inside": "Dogs", "kind": "auto", "particular": True}
    assert made == said | {"description": None}
    run("label", photo, "--album", "Rex")
    run("album", "rex", "--rename", "Max", "--kind", "dogs")
    assert say("albums").splitlines()[2] == "Max (inside Dogs, kind: dogs, particular)"
    changed = run("album", "Max", "--top", "--kind", "auto", "--no-particular")
    assert changed == made | {"name": "Max", "inside": None, "particular": False}
    run("album", "Max", "--inside", "Dogs")
    run("album", "Dogs", "--delete")
    assert places() == {"Cats": None, "Max": None}
    assert answered(photo.parent) == {"a.jpg": ["Max"]}


@pytest.mark.parametrize(
    ("words", "why"),
    [
        (["album", "Rex", "--inside", "Dgos"], "no album called “Dgos”"),
        (["album", "Dgos", "--delete"], "no album called"),
        (["album", "Dgos", "--rename", "Hounds"], "no album called"),
        (["album", "Dogs", "--rename", "CATS"], "already an album"),
        (["album", "Dogs", "--inside", "Dogs"], "inside itself"),
        (["label", "a.jpg", "--album", "New", "--album", " "], "needs 1 to"),
    ],
)
def test_a_refused_change_leaves_the_albums_alone(words, why, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(save(tmp_path / "a.jpg").parent)
    assert cli.run(words) == 1
    assert why in capsys.readouterr().err
    assert places() == {"Cats": None, "Dogs": None}


def test_turns_add_up_and_favourites_follow_a_photo_without_answering_for_it(tmp_path):
    photo = save(tmp_path / "photos/a.jpg")
    for how in ["--favourite"], ["--rotate", 270], ["--rotate", 180], ["--clear"]:
        run("label", photo, *how)
    retag(photo)
    assert answered(photo.parent) == {}
    with Library(photo.parent, features="pixels") as library:
        library.scan()
        assert library.table.marks(0) == Marks(favourite=True, turn=1)
