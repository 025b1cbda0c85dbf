"""What the built-in heads keep at home: screenshots, documents and people."""

import random
import shutil
from dataclasses import replace

import pytest

from photosorter import cli
from photosorter.learn.albums.natures import Nature, Scope
from photosorter.library.analysis import subjects
from photosorter.library.core import Library
from photosorter.library.sharing.dragged_copies import DraggedCopies
from tests.drawn import draw
from tests.library.owner import rows, run, save
from training.screens import screenshot

NETWORK = "--features", "network"


@pytest.fixture
def folder(tmp_path, network_ready):
    cats = [save(tmp_path / f"photos/cat {seed}.jpg", "cat", seed) for seed in range(3)]
    run("label", *cats, "--album", "Cats")
    return tmp_path / "photos"


@pytest.fixture
def export(folder, tmp_path):
    return lambda *how: run("export", folder, tmp_path / "out", *NETWORK, *how)


def sources(result):
    return {file["source"] for file in result["files"]}


def chat(folder, seed):
    screenshot(random.Random(seed), draw("cat", 30 + seed)).save(folder / f"chat {seed}.png")
    return folder / f"chat {seed}.png"


def can_be_dragged(path):
    with Library(path.parent) as library:
        sorting = library.sort()
        return bool(DraggedCopies(library, sorting, [library.row(path)]).write())


def test_a_screenshot_with_a_cat_in_it_goes_only_while_it_is_answered(folder, export):
    shot = chat(folder, 0)
    result = export("--unsure", "--gallery")
    assert [each["path"] for each in result["held_back"]] == [shot.name]
    assert len(sources(result)) == 3 and not can_be_dragged(shot)
    run("label", shot, "--also", "Cats")
    assert shot.name in sources(export()) and can_be_dragged(shot)
    assert not rows(folder, *NETWORK)[shot.name]["held_back"]
    run("label", shot, "--clear")
    assert export("--unsure")["removed"] == ["Cats/chat 0.jpg"]


def test_an_album_of_screenshots_sends_them_on_a_guess(folder, export):
    *examples, guessed = (chat(folder, seed) for seed in range(4))
    run("label", *examples, "--album", "Chats")
    assert guessed.name in sources(export("--album", "Chats", "--unsure"))
    assert all(name.startswith("chat") for name in sources(export("--album", "Chats")))


def test_one_released_screenshot_does_not_release_the_others_of_a_described_album(folder):
    run("label", *folder.iterdir(), "--clear")
    run("label", chat(folder, 0), "--album", "Cats")
    with Library(folder) as library:
        sorting = library.sort()
    assert not replace(sorting, natures={1: Nature(Scope.DESCRIBED)}).holds_documents(1)
    assert replace(sorting, natures={1: Nature(Scope.THING)}).holds_documents(1)


def test_photos_with_people_are_left_out_on_request(folder, export, shared_photos):
    face = shutil.copy(min((shared_photos / "faces").rglob("*.jpg")), folder / "face.jpg")
    run("label", face, "--also", "Cats")
    result = export("--without-people")
    assert (len(sources(result)), result["with_people"]) == (3, 1)
    assert "face.jpg" in sources(export()) - sources(result)


def test_a_method_that_cannot_see_people_refuses_to_promise_it(folder, tmp_path, capsys):
    words = "export", folder, tmp_path / "out", "--without-people", "--features", "pixels"
    assert cli.run([*map(str, words)]) == 1
    assert "can see people" in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_a_gallery_and_a_repeated_crop_do_not_look_at_each_photo(folder, export, monkeypatch):
    looked_at, patches = [], subjects._patches
    monkeypatch.setattr(subjects, "EACH_SIDE", 2)
    monkeypatch.setattr(subjects, "_patches", lambda *a: looked_at.append(a[-1]) or patches(*a))
    export("--gallery")
    assert looked_at == []
    export("--crop", "square")
    assert len(set(looked_at)) == 3
    looked_at.clear()
    assert not any(file["changed"] for file in export("--crop", "square")["files"])
    assert len(looked_at) == 2  # those that the subject is learned from
