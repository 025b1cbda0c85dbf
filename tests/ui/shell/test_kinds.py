"""Albums that fill themselves, and albums inside others, on real photos."""

import shutil

from PySide6.QtWidgets import QComboBox, QDialog

from photosorter.library.analysis.subjects import Subjects


def hint(owner):
    return owner.browser.hint.text.text()


def sidebar(owner):
    return [(line.text, line.depth) for line in owner.sidebar.views.lines if line.view.album]


def test_cats_and_dogs_fill_themselves_and_one_dog_goes_inside(driver, shared_photos, tmp_path):
    def lay(source, count):
        files = sorted((shared_photos / source).iterdir())[:count]
        return [tmp_path / shutil.copyfile(each, tmp_path / each.name) for each in files]

    cats, rex = lay("cats", 6), lay("individuals/dog-110", 6)
    lay("dogs", 6), lay("scenes", 4)
    driver.open(tmp_path, settle=False)
    assert "There is no need to click" in hint(driver)
    driver.settle()
    assert driver.badges(cats[0]) == [("Cats", "GUESS")]
    dogs = driver.count("Dogs")
    assert driver.count("Cats") >= 5 and dogs >= 10

    driver.key("Ctrl+N")
    driver.type_name("Rex")
    assert hint(driver) == "Now click a few for Rex, or go on without it."
    said = []
    driver.window.commands.said.connect(said.append)
    driver.select(*rex[:5])
    driver.key("3")
    assert sidebar(driver) == [("Cats", 0), ("Dogs", 0), ("Rex", 1)]
    assert said == ["Rex is now inside Dogs. Album > Inside moves it out."]
    assert driver.count("Dogs") >= dogs > driver.count("Rex")
    driver.go("Rex")
    assert hint(driver) == "Rex is inside Dogs, so its photos are in both albums."
    driver.pick(driver.window.menus.album, "Inside", "No Other Album")
    assert sidebar(driver)[-1] == ("Rex", 0)

    driver.go("Cats")
    count = driver.count("Cats")
    driver.key("F2")
    driver.type_name("Kitties")
    assert driver.count("Kitties") == count
    driver.key("F2")
    driver.dialog(QDialog).findChild(QComboBox).setCurrentText("Automatic")
    driver.type_name("Horses")
    assert driver.count("Horses") == 0


def test_the_albums_covers_are_centred_on_their_subjects(taught):
    covers, focuses = taught.session.tally.covers, taught.sidebar.views.focuses
    assert len(covers) == 2
    assert all(focuses[each] != (0.5, 0.5) for each in covers.items())


def test_reopening_centres_the_covers_without_the_network(taught, monkeypatch):
    before = {
        each: taught.sidebar.views.focuses[each] for each in taught.session.tally.covers.items()
    }
    monkeypatch.delattr(Subjects, "finder")
    taught.open(*taught.session.library.folders)
    assert sorted(taught.sidebar.views.focuses.values()) == sorted(before.values())


def test_a_method_that_knows_no_kinds_promises_none(driver, folder):
    driver.open(folder, features="pixels")
    assert hint(driver).startswith("Point at a photo and click its album.")
    assert "Cats and dogs" not in driver.window.welcome.about.text()
    driver.key("Ctrl+N")
    dialog = driver.dialog(QDialog)
    assert dialog.findChild(QComboBox).findText("Cats") == -1
    dialog.reject()
