import threading
from datetime import date

import numpy as np
import pytest
from PIL import Image
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox

from photosorter.learn.albums.guess import cuts
from photosorter.ui.export import dialog as dialog_module
from tests.library.owner import run
from tests.ui.driver import LEFT, PLAIN, wait


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def dialog(taught, out):
    taught.key("Ctrl+E")
    taught.export_dialog.form.set_destination(out)
    taught.settle()
    return taught.export_dialog


def exported(out, album="Cats"):
    return {copy.name for copy in (out / album).glob("*.jpg")}


def press_on(owner, photo, grid):
    """The button on a photo's tile."""
    window = grid.window()
    QTest.mouseMove(window.windowHandle(), grid.viewport().mapTo(window, owner.point(photo, grid)))
    owner.settle()
    grid.viewport().repaint()
    point = grid.button_at(owner.row(photo)).center().toPoint()
    QTest.mouseClick(grid.viewport(), LEFT, PLAIN, point)
    owner.settle()


def test_what_is_shown_is_what_goes_and_only_not_a_cat_teaches(taught, dialog, out):
    skipped, rejected, *rest = shown = taught.shown(dialog.preview)
    assert not taught.answers(skipped) and taught.answers(rest[-1])
    for photo in (rejected, rest[1]):
        press_on(taught, photo, dialog.preview)
    for photo in (skipped, rest[0], rest[0], rest[1]):
        taught.click(photo, grid=dialog.preview)
    assert taught.shown(dialog.preview) == shown
    taught.press("Export", dialog)
    assert exported(out) == {photo.name for photo in rest}
    assert [taught.answers(photo) for photo in shown[:4]] == [[], ["Not Cats"], [], []]


def test_the_best_are_made_up_again_without_moving_a_tile(taught, dialog, out):
    dialog.form.best_count.setValue(3)
    taught.press("Only the best", dialog)
    first = taught.shown(dialog.preview)
    taught.click(first[0], grid=dialog.preview)
    now = taught.shown(dialog.preview)
    taught.press("Export", dialog)
    assert now[:3] == first and len(now) == 4
    assert exported(out, "Cats best 3") == {photo.name for photo in now[1:]}


def test_earlier_copies_that_stay_are_shown_and_counted(taught, dialog, out, folder, cats):
    taught.press("Export", dialog)
    total = len(list(out.glob("*/*.jpg")))
    taught.press("Close", dialog)
    cats[0].unlink()
    taught.session.scanning.start()
    taught.settle()
    taught.export()
    taught.settle()
    kept = dialog.contents.kept
    assert kept.isVisible() and kept.model().rowCount() == 1
    assert dialog.summary.text().startswith(f"{total} photos")
    lines = dialog.contents.files.model().lines
    assert [(action, path) for action, path, _ in lines] == [(None, f"Cats/{cats[0].name}")]


def test_export_can_be_pressed_before_the_plan_but_never_removes_unseen(
    taught, dialog, out, cats, monkeypatch
):
    planning, plan_export = threading.Event(), dialog_module.plan_export
    monkeypatch.setattr(
        dialog_module, "plan_export", lambda *a: planning.wait() and plan_export(*a)
    )

    def press_early():
        planning.clear()
        dialog.form.set_destination(out)
        wait(dialog.go.isEnabled)
        dialog.go.click()
        planning.set()
        taught.settle()

    press_early()
    assert cats[0].name in exported(out)
    taught.session.edit(lambda editor: editor.reject([taught.row(cats[0])], 1))
    taught.settle()
    press_early()
    assert cats[0].name in exported(out) and "Nothing is exported yet" in dialog.notes.text()
    taught.press("Export", dialog)
    assert cats[0].name not in exported(out)


def test_a_twin_is_shown_as_held_back_and_only_its_button_releases_it(taught, cats, out):
    with Image.open(cats[0]) as secret:
        secret.save(twin := cats[0].with_name("chat.jpg"), quality=50)
    taught.session.scanning.start()
    taught.settle()
    taught.session.edit(lambda editor: editor.choose([taught.row(twin)], 1))
    taught.session.edit(lambda editor: editor.never_share([taught.row(cats[0])]))
    taught.settle()
    taught.key("Ctrl+E")
    dialog, held = taught.export_dialog, taught.export_dialog.contents.held
    dialog.form.set_destination(out)
    dialog.contents.tabs.setCurrentIndex(2)
    taught.settle()
    taught.click(twin, grid=held)
    assert taught.shown(held) == [twin] and "1 held back" in dialog.notes.text()
    press_on(taught, twin, held)
    taught.press("Export", dialog)
    assert twin.name in exported(out) and cats[0].name not in exported(out)


def test_a_friend_shows_what_is_new_and_sending_it_takes_two_clicks(taught, dialog, out):
    friends, total = taught.sidebar.friends, len(dialog.preview.rows)
    assert not friends.isVisible()
    dialog.form.friend.setCurrentText("For a new friend…")
    QTest.keyClicks(dialog.form.name, "Gran & co")
    dialog.form.best_count.setValue(3)
    for text in ("Dogs", "Only the best", "ZIP", "Export", "Close"):
        taught.press(text, dialog)
    assert friends.counts == {"Gran & co": total - 3}
    taught.press("Gran && co", friends)
    taught.press("Export", dialog)
    assert len(exported(out, f"Cats for Gran & co {date.today()}")) == total - 3
    assert len(list(out.glob("*.zip"))) == 2 and friends.counts == {"Gran & co": 0}


def test_it_starts_with_the_open_album_and_the_filter(taught, cats, out):
    taught.session.edit(lambda editor: editor.favourite([taught.row(cats[0])], True))
    taught.go("Cats")
    taught.press("Favourites")
    taught.key("Ctrl+E")
    dialog = taught.export_dialog
    dialog.form.set_destination(out)
    taught.press("Export", dialog)
    assert list(out.glob("*/*.jpg")) == [out / "Cats favourites" / cats[0].name]


def test_a_typed_date_keeps_its_year(taught, dialog):
    dialog.form.which.setCurrentText("Taken between two dates")
    field = dialog.form.since
    field.setFocus()
    field.setSelectedSection(field.Section.YearSection)
    QTest.keyClicks(field, "2019\t")
    assert dialog.form.choice().since.year == 2019


def test_all_options_are_in_sight_on_a_small_screen(taught, dialog):
    dialog.form.which.setCurrentText("Taken between two dates")
    taught.settle()
    assert dialog.width() <= 1280 and dialog.height() <= 650
    boxes = dialog.form.findChildren(QCheckBox)
    assert not [box.text() for box in boxes if box.visibleRegion().boundingRect() != box.rect()]


def test_exporting_again_says_first_what_it_will_remove(taught, dialog, out, cats):
    taught.press("Export", dialog)
    taught.click(cats[0], grid=dialog.preview)
    assert "Adds or updates 0 and removes 1." in dialog.summary.text()
    assert cats[0].name in exported(out)
    taught.press("Export", dialog)
    assert cats[0].name not in exported(out)


def test_photos_that_are_left_out_are_counted(taught, cats):
    taught.select(cats[0])
    taught.session.edit(lambda editor: editor.never_share([taught.row(cats[0])]))
    taught.settle()
    learned = taught.session.library.learner.learned
    doubted = np.isin(learned.rows, [taught.row(cat) for cat in cats[5:8]])
    learned.guesses.scores[:] = np.where(doubted[:, None], np.mean(cuts(0)), 0)
    taught.session.refresh()
    taught.settle()
    taught.key("Ctrl+E")
    notes = taught.export_dialog.notes.text()
    assert "1 marked never to share" in notes and "3 unsure" in notes


def test_originals_carry_a_warning_and_are_not_remembered(taught, dialog, out, cats):
    dialog.form.preset.setCurrentText("Originals, with their location data")
    assert dialog.form.warning.isVisible()
    taught.press("Export", dialog)
    assert (out / "Cats originals" / cats[0].name).read_bytes() == cats[0].read_bytes()
    taught.press("Close", dialog)
    taught.export()
    taught.settle()
    assert not dialog.form.options().originals


def test_a_selection_exports_alone_with_the_further_options(taught, cats, out):
    taught.select(*cats[:3])
    taught.key("Ctrl+E")
    dialog = taught.export_dialog
    dialog.form.set_destination(out)
    for text in ("Numbered names", "Gallery page"):
        taught.press(text, dialog)
    taught.press("Export", dialog)
    assert exported(out, "Cats selection") == {f"Photo 000{n}.jpg" for n in (1, 2, 3)}
    assert (out / "Cats selection/index.html").exists()
    assert not list(out.glob("Dogs*"))


def test_crops_are_previewed_as_they_are_written(taught, dialog, out, cats):
    dialog.form.crop.setCurrentText("Crop to subject")
    taught.settle()
    crops = dict(dialog.preview.crops)
    taught.press("Export", dialog)
    assert any(crops.values())
    for cat in cats[:5]:
        left, top, right, bottom = crops[str(cat)] or (0, 0, 1, 1)
        with Image.open(out / "Cats" / cat.name) as copy:
            assert copy.size == pytest.approx((400 * (right - left), 300 * (bottom - top)), abs=2)


def test_a_choice_made_before_the_guesses_are_ready_does_not_use_the_old_ones(taught, dialog, cats):
    taught.press("Cancel", dialog)
    slow = threading.Event()
    taught.session.edit(lambda editor: slow.wait(30) and editor.reject([taught.row(cats[0])], 1))
    taught.export()
    dialog.form.preset.setCurrentText("Full size")
    wait(lambda: sum(lane.pending for lane in taught.session.bridge.lanes) == 2)
    ready_too_soon = dialog.go.isEnabled()
    slow.set()
    wait(dialog.go.isEnabled)
    assert not ready_too_soon
    assert cats[0] not in taught.shown(dialog.preview)


def test_a_refused_export_can_be_tried_again(taught, dialog, out, cats):
    run("label", cats[0], "--never-share")
    taught.press("Export", dialog)
    assert "never to share" in dialog.summary.text()
    wait(lambda: taught.count("Never share"))
    taught.press("Try again", dialog)
    taught.press("Export", dialog)
    assert cats[0].name not in exported(out) and cats[1].name in exported(out)


def test_tab_follows_the_dialog_s_layout_and_a_key_exports(taught, dialog, out):
    dialog.activateWindow()
    wait(dialog.isActiveWindow)
    dialog.contents.tabs.setFocus()
    visited = []
    while QApplication.focusWidget() is not dialog.go and len(visited) < 30:
        taught.key("Tab")
        focused = QApplication.focusWidget()
        visited.append(focused.accessibleName() or focused.text())
    assert visited == [
        *("Photos to export", "For whom", "Cats", "Dogs", "Which photos", "Only the best"),
        *("Only the best of each burst", "Leave out photos with people"),
        *(
            "Leave out photos also in another album",
            "Include unsure photos",
            "Include videos",
            "Size",
        ),
        *("Crop to subject", "Numbered names", "Leave the date out", "ZIP", "Gallery page"),
        *("PDF book", "Destination", "Cancel", "Export"),
    ]
    dialog.preview.setFocus()
    taught.key("Ctrl+Return")
    wait(dialog.open_folder.isVisible)
    assert exported(out)


def test_a_destination_that_cannot_be_used_is_explained(taught, dialog, out):
    out.write_text("a file")
    dialog.form.set_destination(out / "inside")
    taught.settle()
    if dialog.go.isEnabled():
        taught.press("Export", dialog)
    assert "Cannot export to" in dialog.summary.text()


def test_the_owner_need_not_wait_for_closer_looks(taught, out, monkeypatch):
    learner, gate = taught.session.library.learner, threading.Event()
    members = taught.session.sorting.members(taught.session.albums[0].id)
    monkeypatch.setattr(learner.looks, "take", lambda *_: gate.wait(60))
    monkeypatch.setattr(type(learner), "wanted", property(lambda _: [0], lambda *_: None), False)
    try:
        taught.session.edit(lambda editor: None)
        wait(lambda: not taught.session.saving)
        taught.window.workspace.export()
        dialog = taught.export_dialog
        dialog.form.set_destination(out)
        assert "closer look" in dialog.summary.text() and not dialog.go.isEnabled()
        taught.press("Use the guesses so far", dialog, settle=False)
        wait(lambda: "about" in dialog.summary.text())
        assert not dialog.hurry.isVisible()
        taught.press("Export", dialog, settle=False)
        wait(dialog.open_folder.isVisible)
        assert len(exported(out)) == members.sum()
    finally:
        monkeypatch.undo()
        learner.wanted = []
        gate.set()
