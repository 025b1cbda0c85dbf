"""The search box, with the real model on drawn photos."""

import os
import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from photosorter.library.core import Library
from photosorter.library.search.setting import Setting
from tests.ui.driver import wait


@pytest.fixture(scope="session")
def indexed_cache(analysed, search_model, tmp_path_factory):
    home = tmp_path_factory.mktemp("indexed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PHOTOSORTER_CACHE", str(shutil.copytree(analysed[0] / "cache", home / "c")))
        patch.setenv("PHOTOSORTER_CONFIG", str(home / "config"))
        with Library(analysed[0] / "photos", catalogue=home / "catalogue.db") as library:
            library.scan()
            library.finder.index()
    return home / "c"


@pytest.fixture
def searcher(driver, folder, indexed_cache):
    shutil.copytree(indexed_cache, os.environ["PHOTOSORTER_CACHE"], dirs_exist_ok=True)
    driver.open(folder)
    return driver


def type_in(owner, text, settle=True):
    owner.key("Ctrl+F")
    QTest.keyClicks(owner.browser.search, text)
    QTest.keyClick(owner.browser.search, Qt.Key.Key_Return)
    if settle:
        owner.settle()


def test_typing_finds_what_photos_show_and_a_key_makes_an_example(searcher, cats, folder):
    type_in(searcher, "a cartoon cat")
    found = searcher.shown()
    assert len(found) >= 10 and set(found[:10]) <= set(cats)
    searcher.click(found[0])
    searcher.key("1")
    assert searcher.answers(found[0]) == ["Cats"] and searcher.shown()[:10] == found[:10]

    type_in(searcher, "a jellyfish 1")  # its digit and letters are no shortcuts
    assert searcher.shown() == [] and "a jellyfish 1" in searcher.grid.placeholder
    searcher.key("Ctrl+F")
    searcher.key("Esc")
    assert len(searcher.shown()) == len(list(folder.iterdir()))

    words = searcher.session.library.finder.words
    assert words.tower.loaded
    searcher.session.searching._idle.timeout.emit()
    assert not words.tower.loaded


def test_a_search_combines_with_the_filters_and_is_what_an_export_holds(searcher, cats, scenes):
    searcher.select(cats[0], scenes[0])
    searcher.key("H")
    searcher.browser.filters.toggle_favourites()
    type_in(searcher, "a cartoon cat")
    assert searcher.shown() == [cats[0]]
    searcher.click(cats[0])
    searcher.key("1")
    searcher.key("Esc")
    searcher.browser.filters.toggle_favourites()
    type_in(searcher, cats[0].name)
    assert searcher.shown()[0] == cats[0]
    searcher.key("Ctrl+E")
    assert searcher.export_dialog.form.choice().words.text == cats[0].name
    searcher.export_dialog.reject()
    searcher.browser.filters.clear()
    assert searcher.browser.search.text() == ""


def test_without_the_model_it_asks_once_and_searches_names(no_search_model, owner, dogs):
    type_in(owner, dogs[3].stem)
    assert "813 MB" in owner.dialog().text() and "English" in owner.dialog().text()
    owner.choose("Not now")
    assert owner.shown() == [dogs[3]] and Setting.load() is Setting.DECLINED
    type_in(owner, dogs[4].stem)
    assert owner.shown() == [dogs[4]] and owner.window.isActiveWindow()
    assert owner.buttons("Get the search model…") and not owner.buttons("Make this an album")

    owner.session.searching.adopt(str(no_search_model))
    assert "does not hold model.safetensors" in owner.dialog().text()
    owner.choose("Not now")
    assert len(list(no_search_model.iterdir())) == 1


def test_the_index_starts_only_with_a_search_and_a_pause_lasts(driver, search_model, folder):
    for path in sorted(folder.iterdir())[4:]:
        path.unlink()
    driver.open(folder)
    finder = driver.session.library.finder
    assert finder.indexed() == (0, 4)

    Setting.PAUSED.save()
    driver.open(folder)
    wait(lambda: status_text(driver) == "Paused. Indexing for search: 0 of 4")
    driver.press("Resume", status := driver.window.status)
    assert driver.session.library.finder.indexed() == (4, 4)
    assert status_text(driver).startswith("Up to date") and not status.pause.isVisible()


def status_text(owner):
    return owner.window.status.text.text()


def test_groups_get_names_that_their_albums_start_with(searcher):
    searcher.go("Groups")
    searcher.press("Name the groups…")
    names = {title.text() for _, title in searcher.groups._titles}
    assert names & {"Cats", "Dogs", "Drawings"} and not searcher.buttons("Name the groups…")


def test_a_search_becomes_an_album_that_can_be_described_anew(searcher, scenes):
    def album_for(words):
        type_in(searcher, words)
        searcher.press("Make this an album", settle=False)
        searcher.press("Make album", searcher.dialog(QDialog))
        searcher.activate()
        return searcher.session.albums[-1]

    album = album_for("03")
    assert not album.description and searcher.session.tally.examples[album.id] == 3
    searcher.session.edit(lambda editor: editor.add_album("Cartoon cats"))
    searcher.go("All photos")
    album = album_for("cartoon cats")
    assert (album.name, album.description) == ("Cartoon cats 2", "cartoon cats")
    assert searcher.browser.album == album.id and searcher.browser.search.text() == ""

    searcher.pick(searcher.window.menus.album, "Kind", "Describe it…")
    searcher.type_name("a drawing of a landscape with hills")
    searcher.key("F5")
    assert searcher.count(album.name) >= 5 and set(searcher.shown()[:5]) <= set(scenes)
    searcher.key("Ctrl+Z")
    assert searcher.session.album(album.id).description == "cartoon cats"
