"""Make the pictures of the README and the guide, from drawn photos: python -m tests.screenshot"""

import os
import random
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from photosorter.ui.export.dialog import ExportDialog
from photosorter.ui.shell.app import prepare
from tests import drawn
from tests.benchmarks.bench import use_places
from tests.ui.driver import Driver, wait

GUIDE = Path(__file__).parents[1] / "docs" / "guide"


def main(home):
    use_places(home)
    made = drawn.fill(home / "Pictures", cat=26, dog=20, flower=12, scene=16)
    chance = random.Random(7)
    for photo in sorted((home / "Pictures").iterdir()):
        os.utime(photo, (1.7e9 + chance.random() * 4e6,) * 2)
    app = QApplication([])
    prepare(app)
    owner = Driver(app)

    def save(widget, name):
        owner.settle()
        picture = Image.fromqpixmap(widget.grab()).convert("RGB")
        if name != "window":  # a quarter of the bytes, for faint bands that the README is spared
            picture = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2)
        picture.save(GUIDE / f"{name}.png", optimize=True)

    def answer(kind, key):
        for photo in [each for each in shown if each in made[kind]][::2][:5]:
            owner.click(photo)
            owner.key(key)

    owner.application.settings.setValue("stack", False)
    owner.application.settings.setValue("destination", "Photo Sorter albums")
    owner.open(home / "Pictures")
    owner.window.resize(1160, 710)
    shown = owner.shown()
    answer("cat", "1")
    answer("dog", "2")
    owner.grid.clearSelection()
    owner.grid.scrollToTop()
    pointed = next(photo for photo in shown[3:] if photo in made["dog"])
    QTest.mouseMove(owner.grid.viewport(), owner.point(pointed))
    save(owner.window, "window")

    owner.key("Ctrl+E")
    dialog = owner.dialog(ExportDialog)
    wait(dialog.go.isEnabled)
    save(dialog, "export")
    dialog.reject()
    owner.activate()

    owner.window.resize(900, 540)
    owner.key("R")
    save(owner.window, "review")

    owner.go("All photos")
    owner.key("Ctrl+N")
    owner.type_name("Flowers")
    answer("flower", "3")
    answer("scene", "0")
    owner.window.resize(1240, 620)
    owner.go("Flowers")
    owner.click(next(photo for photo in owner.shown() if not owner.answers(photo)))
    owner.key("W")
    save(owner.window, "why")
    owner.close()


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
