from PIL import Image
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QPushButton

from tests import drawn
from tests.ui.driver import files_dragged


def test_open_label_export_reopen(driver, tmp_path, monkeypatch):
    folder, out = tmp_path / "photos", tmp_path / "out"
    made = drawn.fill(folder, cat=12, dog=12, scene=6)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    driver.open()
    assert driver.window.welcome.isVisible()

    driver.drop(files_dragged(folder), driver.window, driver.window.rect().center())
    assert driver.count("All photos") == 30
    for album, kind in (("Cats", "cat"), ("Dogs", "dog")):
        for photo in made[kind][:5]:
            driver.chip(photo, album)
    assert driver.count("Cats") > 5 < driver.count("Dogs")

    driver.press("Export…")
    driver.export_dialog.form.set_destination(out)
    driver.press("Export", driver.export_dialog)
    for album, kind in (("Cats", "cat"), ("Dogs", "dog")):
        copies = list((out / album).glob("*.jpg"))
        assert len(copies) == driver.count(album)
        assert {copy.name for copy in copies} <= {photo.name for photo in made[kind]}
        with Image.open(copies[0]) as copy:
            assert copy.size == (400, 300)
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))
    driver.press("Open folder", driver.export_dialog)
    assert opened == [out.as_posix()]

    driver.open()
    driver.window.welcome.findChildren(QPushButton)[-1].click()  # the one recent folder
    driver.settle()
    assert [driver.answers(photo) for photo in made["dog"][:6]] == [["Dogs"]] * 5 + [[]]
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
