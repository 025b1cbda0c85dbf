import sys

import pytest
from PIL import Image
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QCursor, QDragLeaveEvent, QHelpEvent, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QToolTip

from photosorter import cli
from photosorter.ui.pages.dragging import DraggedPhotos
from tests.ui.driver import LEFT, PLAIN, wait


def test_a_second_chip_adds_an_album_and_the_same_chip_takes_it_back(owner, cats):
    seen = []
    for chip in ("Cats", "Dogs", "Cats", "None", "None"):
        owner.chip(cats[0], chip)
        seen.append(owner.answers(cats[0]))
    assert seen == [["Cats"], ["Cats", "Dogs"], ["Dogs"], ["None"], []]


def test_a_double_click_on_a_chip_answers_once(owner, cats):
    owner.point(cats[0])
    rect = owner.grid.chips(owner.place(cats[0]))[0][1]
    QTest.mouseClick(owner.grid.viewport(), LEFT, PLAIN, rect.center().toPoint())
    QTest.mouseDClick(owner.grid.viewport(), LEFT, PLAIN, rect.center().toPoint())
    owner.settle()
    assert owner.answers(cats[0]) == ["Cats"]
    assert owner.page() is owner.browser


def test_a_tool_tip_keeps_away_from_the_chips(owner, cats):
    middle, shown = owner.point(cats[0]), []
    corner = owner.grid.tile(owner.place(cats[0])).adjusted(9, 9, 0, 0).topLeft().toPoint()
    for point in (middle, corner):
        resting = QHelpEvent(QEvent.Type.ToolTip, point, owner.grid.mapToGlobal(point))
        QApplication.sendEvent(owner.grid.viewport(), resting)
        shown.append(QToolTip.isVisible())
    QToolTip.hideText()
    wait(lambda: not QToolTip.isVisible())
    assert shown == [False, True]


def test_keys_and_chips_act_on_the_selection_and_can_be_undone(owner, cats):
    owner.select(*cats[:3])
    steps = [("1", ["Cats"]), ("Shift+2", ["Cats", "Dogs"]), ("2", ["Dogs"]), ("0", ["None"])]
    steps += [("Ctrl+Z", ["Dogs"]), ("Ctrl+Z", ["Cats", "Dogs"]), ("Ctrl+Shift+Z", ["Dogs"])]
    for keys, expected in [*steps, ("F", [])]:
        owner.key(keys)
        assert [owner.answers(cat) for cat in cats[:4]] == [expected] * 3 + [[]], keys
    owner.chip(cats[1], "Cats")
    assert [owner.answers(cat) for cat in cats[:4]] == [["Cats"]] * 3 + [[]]


@pytest.mark.skipif(sys.platform != "linux", reason="the scan codes are X11's")
def test_the_number_row_works_by_place_on_a_french_keyboard(owner, cats):
    owner.select(cats[0])
    for key, held, code, text, expected in (
        (Qt.Key.Key_Eacute, PLAIN, 11, "é", ["Dogs"]),
        (Qt.Key.Key_1, Qt.KeyboardModifier.ShiftModifier, 10, "1", ["Cats", "Dogs"]),
        (Qt.Key.Key_Agrave, PLAIN, 19, "à", ["None"]),
    ):
        QApplication.sendEvent(
            owner.grid, QKeyEvent(QEvent.Type.KeyPress, key, held, code, 0, 0, text)
        )
        owner.settle()
        assert owner.answers(cats[0]) == expected


def test_photos_keep_their_places_until_a_refresh(taught, cats):
    taught.go("Cats")
    before = taught.shown()
    taught.select(cats[0])
    taught.key("Del")
    assert "Cats" not in taught.answers(cats[0])
    assert taught.shown()[: len(before)] == before
    taught.press("Refresh")
    assert cats[0] not in taught.shown()


def test_least_sure_come_first_and_a_selection_is_confirmed_at_once(taught):
    taught.go("Cats")
    taught.browser.order.setCurrentText("Least sure first")
    taught.settle()
    assert [bool(taught.answers(photo)) for photo in taught.shown()[-6:]] == [False] + [True] * 5
    taught.key("Ctrl+A")
    chosen = taught.shown()
    taught.press("Confirm")
    assert all("Cats" in taught.answers(photo) for photo in chosen)


def test_dropping_photos_on_an_album_answers(owner, dogs):
    rows = [owner.row(dog) for dog in dogs[:2]]
    dragged = DraggedPhotos(owner.session, rows, rows)
    owner.drop(dragged, owner.sidebar.views.viewport(), owner.sidebar_point("Dogs"))
    assert [owner.answers(dog) for dog in dogs[:3]] == [["Dogs"], ["Dogs"], []]


def test_photos_dragged_out_are_copies_and_never_private_ones(owner, cats, folder):
    owner.select(cats[0])
    owner.key("N")
    if QApplication.activeModalWidget():
        owner.choose("Leave them")
    rows = [owner.row(cat) for cat in cats[:2]]
    dragged, painted = DraggedPhotos(owner.session, rows, rows), []
    QCursor.setPos(owner.window.geometry().center())
    (url,) = dragged.urls()  # as Windows and macOS ask at the start of every drag
    assert not list(owner.session.library.cache.folder.glob("dragged/*/*"))
    owner.window.windowHandle().installEventFilter(dragged)
    QTimer.singleShot(0, lambda: painted.append(True))
    QApplication.sendEvent(owner.window.windowHandle(), QDragLeaveEvent())
    assert painted and dragged.urls() == [url]
    assert dragged.left_out() == [f"{cats[0].name}: marked never to share"]
    assert url.fileName() == cats[1].name
    assert folder.as_posix() not in url.toLocalFile()
    with Image.open(url.toLocalFile()) as copy:
        assert copy.format == "JPEG"


def test_albums_are_added_renamed_deleted_and_brought_back(owner, scenes):
    name = "<b>Sea</b> & sky"
    owner.press("New album")
    owner.type_name("Beaches")
    owner.select(scenes[0])
    owner.key("3")
    owner.go("Beaches")
    owner.key("F2")
    owner.type_name(name)
    (title,) = (each for each in owner.browser.findChildren(QLabel) if each.text() == name)
    assert title.textFormat() == Qt.TextFormat.PlainText
    owner.window.commands.delete_album(owner.browser.album)
    owner.choose("Delete album")
    assert owner.count(name) is None
    assert owner.answers(scenes[0]) == []
    owner.key("Ctrl+Z")
    assert owner.answers(scenes[0]) == [name]


def test_none_covers_the_albums_that_there_were(owner, scenes):
    owner.chip(scenes[0], "None")
    owner.press("New album")
    owner.type_name("Beaches")
    assert owner.answers(scenes[0]) == ["Not Cats, Dogs"]


def test_a_name_in_use_is_refused_with_a_message(owner):
    owner.go("Cats")
    owner.key("F2")
    owner.type_name("dogs")
    assert "already an album called “Dogs”" in owner.dialog().text()


def test_the_large_view_steps_and_answers(owner):
    first, second = owner.shown()[:2]
    owner.select(first)
    for keys in ("Space", "Right", "2"):
        owner.key(keys)
    assert owner.page() is owner.viewer
    assert owner.viewer.canvas.picture().width() == 400
    owner.press("Cats", owner.viewer)
    owner.key("Space")
    assert (owner.answers(first), owner.answers(second)) == ([], ["Cats", "Dogs"])
    assert owner.grid.selected().tolist() == [owner.row(second)]


def test_the_hint_counts_down_the_clicks(owner, dogs, scenes):
    owner.chip(dogs[0], "Dogs")
    assert "more for" not in owner.browser.hint.text.text()  # it fills itself
    owner.press("New album")
    owner.type_name("Sea")
    for scene in scenes[:2]:
        owner.chip(scene, "Sea")
    assert owner.browser.hint.text.text() == "Click 3 more for Sea."


def test_an_answer_from_the_command_line_shows_in_an_open_window(owner, cats):
    assert cli.run(["label", str(cats[0]), "--album", "Kittens"]) == 0
    assert wait(lambda: owner.answers(cats[0])) == ["Kittens"]
