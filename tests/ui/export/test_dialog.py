import threading

import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication

from tests.library.owner import run
from tests.ui.driver import wait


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


def test_what_is_shown_is_what_goes_and_a_click_takes_a_photo_out(taught, dialog, out):
    least_sure, second, *rest = taught.shown(dialog.preview)
    assert not taught.answers(least_sure) and taught.answers(rest[-1])
    for photo in (least_sure, second, second):
        taught.click(photo, grid=dialog.preview)
    taught.press("Export", dialog)
    assert exported(out) == {photo.name for photo in (second, *rest)}
    assert (taught.answers(least_sure), taught.answers(second)) == (["Not Cats"], [])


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
    taught.key("Ctrl+E")
    notes = taught.export_dialog.notes.text()
    assert "1 marked never to share" in notes
    assert (f"{taught.count('To review')} unsure" in notes) == bool(taught.count("To review"))


def test_originals_carry_a_warning_and_are_not_remembered(taught, dialog, out, cats):
    dialog.form.preset.setCurrentText("Originals, with their location data")
    assert dialog.form.warning.isVisible()
    taught.press("Export", dialog)
    assert (out / "Cats" / cats[0].name).read_bytes() == cats[0].read_bytes()
    taught.press("Close", dialog)
    taught.export()
    taught.settle()
    assert not dialog.form.options().originals


def test_a_selection_exports_alone_with_the_further_options(taught, cats, out):
    taught.select(*cats[:3])
    taught.key("Ctrl+E")
    dialog = taught.export_dialog
    dialog.form.set_destination(out)
    for text in ("More options", "Neutral numbered names", "Add a gallery page"):
        taught.press(text, dialog)
    taught.press("Export", dialog)
    assert exported(out) == {f"Photo 000{n}.jpg" for n in (1, 2, 3)}
    assert (out / "Cats/index.html").exists()
    assert not (out / "Dogs").exists()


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
    dialog.tabs.setFocus()
    visited = []
    while QApplication.focusWidget() is not dialog.go and len(visited) < 20:
        taught.key("Tab")
        focused = QApplication.focusWidget()
        visited.append(focused.accessibleName() or focused.text())
    assert visited == [
        *("Photos to export", "Cats", "Dogs", "Which photos", "Size", "Crop to subject"),
        *("Destination", "More options", "Cancel", "Export"),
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
