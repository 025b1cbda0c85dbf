"""Make the README's picture, from drawn photos: python -m tests.screenshot"""

import os
import random
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from photosorter.ui.shell.app import prepare
from tests import drawn
from tests.benchmarks.bench import use_places
from tests.ui.driver import Driver

TARGET = Path(__file__).parents[1] / "docs" / "screenshot.png"


def main(home):
    use_places(home)
    made = drawn.fill(home / "Pictures", cat=42, dog=31, scene=38)
    chance = random.Random(7)
    for photo in sorted((home / "Pictures").iterdir()):
        os.utime(photo, (1.7e9 + chance.random() * 1e7,) * 2)
    app = QApplication([])
    prepare(app)
    owner = Driver(app)
    owner.application.settings.setValue("stack", False)
    owner.open(home / "Pictures")
    owner.window.resize(1240, 762)
    shown = owner.shown()
    for album, kind in (("Cats", "cat"), ("Dogs", "dog")):
        for photo in [each for each in shown if each in made[kind]][::5][:5]:
            owner.chip(photo, album)
    owner.grid.scrollToTop()
    pointed = next(photo for photo in shown[3:] if photo in made["dog"])
    QTest.mouseMove(owner.grid.viewport(), owner.point(pointed))
    owner.settle()
    owner.window.grab().save(str(home / "shot.png"))
    owner.close()
    Image.open(home / "shot.png").convert("RGB").save(TARGET, optimize=True)


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
