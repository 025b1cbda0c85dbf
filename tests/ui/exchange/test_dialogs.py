"""Importing albums and writing sidecars, from the File menu."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from tests.library.exchange.sidecars import lists, packet, sidecar_of, write_sidecar


def open_dialog(owner, entry):
    owner.pick(QMenu.menuInAction(owner.window.menuBar().actions()[0]), entry)


def tick(tree, name):
    (item,) = tree.findItems(name, Qt.MatchFlag.MatchExactly | Qt.MatchFlag.MatchRecursive)
    item.setCheckState(0, Qt.CheckState.Checked)


def test_ticked_folders_and_keywords_are_imported_as_one_step(driver, folder, cats, dogs):
    (folder / "Rex").mkdir()
    rex = [dog.rename(folder / "Rex" / dog.name) for dog in dogs[:3]]
    write_sidecar(cats[0], packet("cats", "Sofa"))
    driver.open(folder)
    open_dialog(driver, "Import Albums…")
    dialog = driver.window.import_dialog
    assert not dialog.go.isEnabled()
    tick(dialog.folders, "Rex")
    tick(dialog.keywords, "cats")
    assert dialog.summary.text() == "Puts 4 photos in Rex (new), Cats."
    driver.press("Import", dialog)
    marks = driver.session.table.marks
    assert [marks(driver.row(path)).yes for path in (cats[0], *rex)] == [{1}, {3}, {3}, {3}]
    driver.activate()
    driver.key("Ctrl+Z")
    assert [album.name for album in driver.session.albums] == ["Cats", "Dogs"]
    assert not marks(driver.row(cats[0])).yes


def test_sidecars_are_shown_before_they_are_written(taught, folder, cats, dogs):
    write_sidecar(dogs[0], "<broken")
    open_dialog(taught, "Write Sidecars…")
    dialog = taught.window.tag_dialog
    items = map(dialog.files.topLevelItem, range(dialog.files.topLevelItemCount()))
    shown = {item.text(0): item.text(1) for item in items}
    assert shown[sidecar_of(cats[0]).name] == "Add Cats."
    assert shown[sidecar_of(dogs[0]).name].startswith("Left alone: damaged XMP")
    assert list(folder.glob("*.xmp")) == [sidecar_of(dogs[0])]
    taught.press("Write", dialog)
    assert {file.name for file in folder.glob("*.xmp")} == set(shown)
    assert lists(cats[0])[0] == ["Cats"]
    taught.press("Close", dialog)
