"""The Why panel, More like this, Groups, bursts and Mark subject."""

from PIL import Image, ImageFilter
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from photosorter.ui.widgets.grid import Strip
from tests import drawn
from tests.ui.driver import LEFT, PLAIN, files_dragged


def test_the_slider_moves_the_cut_is_saved_and_can_be_reset(taught, folder):
    taught.open(folder, features="pixels")  # which leaves many photos near the cut
    taught.go("Cats")
    taught.press("Why?")
    assert taught.why.histogram.counts.sum(axis=1).tolist() == [5, 5, 28]
    usual, counts = taught.count("Cats"), []
    for end in (taught.why.slider.minimum(), taught.why.slider.maximum()):
        taught.why.slider.setValue(end)
        taught.settle()
        counts.append(taught.count("Cats"))
        assert taught.why.count.text() == f"{counts[-1]} photos"
    assert counts[0] >= usual >= counts[1] != counts[0]
    taught.open(folder, features="pixels")
    assert taught.why.slider.value() == taught.why.slider.maximum()
    assert taught.count("Cats") == counts[1]
    taught.go("Cats")
    taught.press("Reset")
    assert taught.count("Cats") == usual


def test_a_guess_shows_its_examples_and_one_click_corrects_one(taught, cats):
    taught.key("W")
    taught.select(cats[8])
    nearest = taught.shown(taught.why.examples)[0]
    assert nearest in cats[:5]
    taught.chip(nearest, "Dogs", taught.why.examples)
    assert taught.answers(nearest) == ["Dogs"]
    taught.click(second := taught.shown(taught.why.examples)[1], grid=taught.why.examples)
    taught.why.examples.setFocus()
    taught.key("0")
    assert (taught.answers(second), taught.answers(cats[8])) == (["None"], [])


def test_one_particular_pet_is_a_saved_switch(taught):
    taught.go("Dogs")
    taught.key("W")
    taught.press("One particular pet")
    assert taught.session.library.catalogue.album("Dogs").particular


def test_more_like_this_from_a_photo_and_from_a_dropped_file(owner, cats, scenes, tmp_path):
    owner.select(cats[0])
    owner.key("L")
    assert owner.shown()[0] == cats[0]
    assert owner.shown()[1] in cats
    assert not set(owner.shown()) & set(scenes)
    with Image.open(scenes[2]) as scene:
        scene.resize((360, 270)).save(tmp_path / "outside.png")
    owner.drop(files_dragged(tmp_path / "outside.png"), owner.window, owner.window.rect().center())
    assert scenes[2] in owner.shown()[:3]
    assert set(owner.shown()) <= set(scenes)


def test_one_click_makes_a_group_an_album(owner):
    owner.go("Groups")
    typical = owner.shown(owner.groups.findChildren(Strip)[0])
    owner.press("Dogs", owner.groups)
    assert [owner.answers(photo) for photo in typical] == [["Dogs"]] * len(typical) != []
    assert owner.browser.album == owner.session.albums[1].id


def test_a_burst_is_one_tile_with_its_sharpest_on_top(driver, folder):
    shot = drawn.draw("cat", 999)
    for name, blur in (("a", 0.9), ("b", 0), ("c", 0.7)):
        shot.filter(ImageFilter.GaussianBlur(blur)).save(folder / f"burst-{name}.jpg", quality=92)
    driver.open(folder)
    driver.browser.set_stacking(True)
    driver.settle()

    def burst():
        return sorted(photo.stem for photo in driver.shown() if "burst" in photo.stem)

    assert burst() == ["burst-b"]
    driver.chip(folder / "burst-b.jpg", "None")
    assert driver.answers(folder / "burst-a.jpg") == ["None"]
    corner = driver.grid.tile(driver.place(folder / "burst-b.jpg")).adjusted(16, 16, 0, 0).topLeft()
    QTest.mouseClick(driver.grid.viewport(), LEFT, PLAIN, corner.toPoint())
    assert burst() == ["burst-a", "burst-b", "burst-c"]


def test_a_stroke_is_saved_changes_the_mask_and_can_be_undone(taught, cats, folder):
    taught.select(cats[0])
    taught.key("M")
    canvas = taught.viewer.canvas
    before, middle = canvas.veil, canvas.frame().center().toPoint()
    assert before is not None
    QTest.mousePress(canvas, LEFT, PLAIN, middle)
    QTest.mouseMove(canvas, middle * 1.1)
    QTest.mouseRelease(canvas, LEFT, PLAIN, middle * 1.1)
    taught.settle()
    assert canvas.veil != before
    taught.key("Ctrl+Z")
    assert (canvas.strokes, canvas.veil) == ([], before)
    taught.key("Ctrl+Shift+Z")
    taught.open(folder)
    taught.select(cats[0])
    taught.key("M")
    QApplication.processEvents()
    assert [stroke.subject for stroke in taught.viewer.canvas.strokes] == [True]


def test_both_kinds_of_stroke_can_be_made_by_keyboard(taught, cats):
    taught.select(cats[0])
    taught.key("M")
    canvas, photo = taught.viewer.canvas, taught.viewer.current()

    def brush(*arrows):
        for arrow in arrows:
            QTest.keyPress(canvas, arrow, Qt.KeyboardModifier.ShiftModifier)
        QTest.keyRelease(canvas, Qt.Key.Key_Shift)
        taught.settle()

    brush(Qt.Key.Key_Right, Qt.Key.Key_Down)
    for key in ("B", *["Left"] * 20):
        taught.key(key)
    brush(Qt.Key.Key_Up)
    (saved,) = taught.session.library.editor.strokes(canvas.album).values()
    assert [(stroke.subject, stroke.points) for stroke in saved] == [
        (True, ((0.5, 0.5), (0.53, 0.5), (0.53, 0.54))),
        (False, ((0, 0.54), (0, 0.5))),
    ]
    taught.key("PgUp")
    assert (taught.viewer.current() != photo, canvas.strokes) == (True, [])
