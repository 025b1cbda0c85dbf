"""The window while folders are scanned, change, and go away."""

import os
import shutil

from photosorter.library.runtime.progress import Phase
from tests import drawn
from tests.ui.driver import files_dragged, wait


def test_a_scan_can_be_paused_answered_during_stopped_and_resumed(driver, tmp_path):
    made = drawn.fill(tmp_path / "photos", scene=70)["scene"]
    driver.open(tmp_path / "photos", settle=False)
    scanning = driver.session.scanning
    wait(lambda: scanning.phase is Phase.ANALYSING)
    driver.press("Pause", settle=False)
    assert driver.window.status.text.text().startswith("Paused. Analysing")
    wait(lambda: len(driver.grid.rows) == 70)
    oldest = min(made, key=lambda photo: photo.stat().st_mtime_ns)
    driver.session.edit(lambda editor: editor.choose([driver.row(oldest)], 1))
    assert wait(lambda: driver.answers(oldest)) == ["Cats"]
    driver.press("Stop")
    assert driver.session.sorting.judged.sum() < 70
    driver.press("Resume")
    assert driver.session.sorting.judged.sum() == 70


def test_a_new_photo_appears_sorted_and_a_deleted_one_goes(taught, folder, cats, scenes):
    with open(folder / "new.jpg", "wb") as new:
        new.write(cats[0].read_bytes() + b"another file, and the same picture")
    scenes[0].unlink()
    wait(lambda: folder / "new.jpg" in taught.shown())
    taught.settle()
    assert taught.badges(folder / "new.jpg") == [("Cats", "GUESS")]
    assert taught.count("All photos") == 38


def test_two_folders_are_one_library_and_an_unplugged_one_says_so(owner, tmp_path, cats):
    drive = tmp_path / "drive"
    drive.mkdir()
    for cat in cats[:4]:
        shutil.move(cat, drive)
    owner.drop(files_dragged(drive), owner.window, owner.window.rect().center())
    assert owner.count("All photos") == 38
    owner.chip(drive / cats[0].name, "Cats")

    def unplugged():
        tree = owner.sidebar.folders
        return tree.note(tree.folder_of(owner.folder_item(drive))) == "Not connected"

    drive.rename(tmp_path / "elsewhere")
    wait(lambda: unplugged() and owner.count("All photos") == 34)
    owner.settle()
    assert owner.session.tally.examples[1] == 1
    (tmp_path / "elsewhere").rename(drive)
    wait(lambda: not unplugged() and owner.count("All photos") == 38)


def test_skipped_files_are_listed_with_their_reasons(driver, folder):
    name = "&amp;page.jpg" if os.name == "nt" else "<i>page.jpg"
    (folder / name).write_text("<html>")
    (folder / "film.mp4").write_text("film")
    driver.open(folder)
    driver.go("Skipped")
    item = driver.skipped.files.topLevelItem(0)
    assert (driver.skipped.files.topLevelItemCount(), item.text(0)) == (2, name)
    assert item.text(1)
    assert driver.skipped.files.topLevelItem(1).text(1) == "not a video in a known format"


def test_it_is_not_called_up_to_date_while_many_photos_await_a_closer_look(owner):
    owner.session.library.learner.wanted = list(range(1234))
    owner.session.learned.emit()
    assert "closer look" in owner.window.status.text.text()
    owner.session.scanning.advanced.emit()
    wait(lambda: owner.window.status.text.text().startswith("Up to date"))


def test_an_empty_folder_says_so(driver, tmp_path):
    driver.open(tmp_path)
    assert driver.grid.placeholder == "There are no photos in this folder."
