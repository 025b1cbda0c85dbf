"""An owner who never waits: seeded clicks and keys, as fast as they come, while a scan runs."""

import random
import time
from collections import defaultdict
from typing import NamedTuple

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests import drawn
from tests.ui.driver import LEFT, PLAIN, wait

GESTURES = 400
EDITS = ["1", "2", "0", "F", "H", "N", "T", "Ctrl+Z", "Ctrl+Shift+Z"]
MOVES = ["Space", "Right", "Left", "Esc", "R", "L", "W", "Z", "F5", "Ctrl+A", "Ctrl+Down", "Ctrl+-"]


class Said(NamedTuple):
    album: str = ""
    favourite: bool = False
    private: bool = False
    turn: int = 0


class Notes:
    """What the keys should have done, had each been given all the time it wanted."""

    def __init__(self):
        self.said = defaultdict(Said)
        self.done, self.undone = [], []

    def press(self, key, paths):
        if key in ("Ctrl+Z", "Ctrl+Shift+Z"):
            source, target = (self.done, self.undone)[:: 1 if key == "Ctrl+Z" else -1]
            if source:
                target.append(self.said)
                self.said = source.pop()
            return
        old = [self.said[path] for path in paths]
        change = {
            "F": lambda said: said._replace(album=""),
            "H": lambda said: said._replace(favourite=not all(each.favourite for each in old)),
            "N": lambda said: said._replace(private=not all(each.private for each in old)),
            "T": lambda said: said._replace(turn=(said.turn + 1) % 4),
        }.get(key, lambda said: said._replace(album=key))
        if (new := list(map(change, old))) != old:
            self.done, self.undone = [*self.done, self.said], []
            self.said = self.said | dict(zip(paths, new, strict=True))


def saved(driver, path):
    marks = driver.session.table.marks(driver.row(path))
    album = "".join(map(str, marks.yes)) or "0" * bool(marks.no)
    return Said(album, bool(marks.favourite), marks.never_share, marks.turn)


def gesture(driver, chance, notes):
    page, grid, views = driver.page(), driver.grid, driver.sidebar.views
    (kind,) = chance.choices(
        ["edit", "move", "tile", "sidebar", "filter", "pause", "export"], [40, 22, 25, 8, 2, 2, 1]
    )
    if kind in ("edit", "move"):
        key = chance.choice(EDITS if kind == "edit" else MOVES)
        if kind == "edit":
            notes.press(key, [driver.session.table.paths[row] for row in page.targets()])
        QTest.keySequence(QApplication.focusWidget() or driver.window, key)
    elif kind == "tile" and grid.isVisible() and len(grid.rows):
        place = chance.randrange(len(grid.rows))
        grid.scrollTo(grid.model().index(place, 0))
        modifier = chance.choice([PLAIN, Qt.KeyboardModifier.ControlModifier])
        QTest.mouseClick(grid.viewport(), LEFT, modifier, grid.tile(place).center().toPoint())
    elif kind in ("tile", "sidebar"):
        text = "All photos" if kind == "tile" else chance.choice(views.lines).text
        QTest.mouseClick(views.viewport(), LEFT, PLAIN, driver.sidebar_point(text))
    elif kind == "filter":
        driver.browser.filters.favourites.click()
    elif kind == "pause":
        for button in driver.buttons("Pause") + driver.buttons("Resume"):
            button.click()
    else:
        driver.window.workspace.export()
        QApplication.processEvents()
        driver.export_dialog.reject()
        driver.activate()


@pytest.mark.parametrize("seed", [1, 2])
def test_rapid_gestures_during_a_scan_lose_nothing_and_end_in_a_true_window(driver, folder, seed):
    (folder / "new").mkdir()
    for number in range(100, 124):
        drawn.draw(("cat", "dog", "scene")[number % 3], number).save(folder / f"new/{number}.jpg")
    driver.open(folder, settle=False)
    session, chance, notes = driver.session, random.Random(seed), Notes()
    wait(lambda: len(driver.grid.rows))
    assert session.scanning.phase
    for _ in range(GESTURES):
        gesture(driver, chance, notes)
        for _ in range(chance.choice([0, 1, 1, 3])):
            time.sleep(0.002)
            QApplication.processEvents()
    session.scanning.pause(False)
    driver.browser.filters.clear()
    driver.window.workspace.show_folder(str(folder))
    driver.settle()

    photos = sorted(map(str, folder.rglob("*.jpg")))
    expected = {path: notes.said[path] for path in photos}
    assert len(set(expected.values())) > 3
    assert {path: saved(driver, path) for path in photos} == expected
    assert sorted(map(str, driver.shown())) == photos
    assert session.sorting.judged.all()
    assert (session.sorting.verdicts == session.library.sorting().verdicts).all()
    driver.open(folder)
    assert {path: saved(driver, path) for path in photos} == expected
