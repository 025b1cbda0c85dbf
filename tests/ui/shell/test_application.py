"""Trouble at the start, preferences, errors, and what every control owes every owner."""

import gc
import os
import threading
import weakref
from pathlib import Path

import huggingface_hub.constants
import pytest
from natsort import natsorted
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAccessible, QPalette
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QHeaderView,
    QLabel,
    QScrollBar,
    QTableView,
    QWidget,
)

from photosorter.features.networks.network import NETWORK
from photosorter.ui.shell.preferences import PreferencesDialog
from tests import drawn
from tests.conftest import MODELS
from tests.ui.driver import wait


@pytest.fixture
def offline(driver, tmp_path, monkeypatch, tensors_of):
    tensors_of(NETWORK)
    monkeypatch.setenv("PHOTOSORTER_MODELS", str(tmp_path / "no models"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    drawn.fill(tmp_path / "photos", cat=3, scene=3)
    driver.open(tmp_path / "photos", settle=False)
    assert "Could not download" in driver.dialog().text()
    return driver


def test_without_the_download_nothing_switches_until_the_owner_says(offline):
    assert "far more examples" in offline.dialog().text()
    assert offline.session.library.analyser.method.name == "network"
    offline.choose("Use the codebook")
    wait(lambda: offline.session.library.analyser.method.name == "codebook")
    offline.settle()
    assert offline.session.sorting.judged.sum() == 6


def test_the_weights_can_come_from_a_folder(offline):
    offline.choose("Not now")
    offline.window.take_weights_from(str(MODELS))
    offline.settle()
    assert offline.session.sorting.judged.sum() == 6


def test_a_damaged_catalogue_offers_its_backup(owner, cats, folder):
    owner.chip(cats[0], "Cats")
    owner.close()
    catalogue = Path(os.environ["PHOTOSORTER_CATALOG"])
    catalogue.write_bytes(b"garbage" * 1000)
    owner.open(folder)
    owner.choose(owner.dialog().defaultButton().text())
    assert owner.answers(cats[0]) == ["Cats"]
    assert any(
        file.read_bytes().startswith(b"garbage") for file in catalogue.parent.glob("*aside*")
    )


def test_an_unexpected_error_names_the_log_and_loses_nothing(owner, cats):
    owner.chip(cats[0], "Cats")
    owner.session.edit(lambda editor: 1 / 0)
    assert str(owner.application.log_file) in owner.dialog().text()
    owner.choose("OK")
    owner.chip(cats[1], "Cats")
    assert owner.answers(cats[0]) == owner.answers(cats[1]) == ["Cats"]


def test_preferences_clear_the_cache_and_move_the_catalogue(owner, cats, tmp_path, monkeypatch):
    owner.chip(cats[0], "Cats")
    owner.key("Ctrl+,")
    dialog = owner.dialog(PreferencesDialog)
    owner.press("Clear", dialog)
    assert owner.session.library.cache.size() < 10**6
    monkeypatch.delenv("PHOTOSORTER_CATALOG")
    dialog.choose_catalogue(tmp_path / "kept")
    dialog.workers.setValue(1)
    dialog.appearance.setCurrentText("Dark")
    old = owner.window
    dialog.accept()
    wait(lambda: owner.window is not old)
    owner.settle()
    assert (tmp_path / "kept/catalogue.db").exists()
    assert owner.answers(cats[0]) == ["Cats"]
    assert owner.window.palette().color(QPalette.ColorRole.Base).lightness() < 60


def test_new_preferences_do_not_wait_for_a_busy_worker_on_the_window_s_thread(owner):
    old, busy, free = owner.window, threading.Event(), threading.Event()
    work = owner.session.library.pool.imap(lambda _: busy.set() or free.wait(20), [0])
    owner.session.bridge.lane("slow").run(lambda: list(work))
    busy.wait()
    old.library_changed.emit()
    wait(lambda: not old.isEnabled() or owner.window is not old)
    assert owner.window is old
    free.set()
    wait(lambda: owner.window is not old)


def test_reopening_frees_the_library_that_was_open(owner):
    library = weakref.ref(owner.session.library)
    gc.disable()  # as it is in the app
    try:
        owner.window.library_changed.emit()
        wait(lambda: library() is None, seconds=20)
    finally:
        gc.enable()
    owner.settle()
    assert owner.session.sorting.judged.any()


def test_the_window_remembers_its_state_and_fits_a_small_screen(owner, folder):
    owner.window.resize(790, 600)
    owner.browser.zoom.setValue(260)
    owner.browser.order.setCurrentText("By name")
    owner.open(folder)
    assert (owner.window.height(), owner.browser.zoom.value()) == (600, 260)
    assert owner.shown() == natsorted(folder.iterdir())
    owner.key("W")
    assert owner.window.minimumSizeHint().width() <= 1280
    assert owner.window.minimumSizeHint().height() <= 640


def test_many_albums_neither_widen_the_window_nor_hide_a_photo_s_middle(owner, cats):
    for number in range(7):
        owner.session.edit(lambda editor, n=number: editor.add_album(f"Holidays in Portugal {n}"))
    owner.window.resize(1240, 680)
    owner.settle()
    owner.click(cats[0])
    assert (owner.grid.selected().tolist(), owner.answers(cats[0])) == ([owner.row(cats[0])], [])
    for keys in ("W", "Space", "R"):
        owner.key(keys)
    bar = owner.review.answers
    assert (owner.window.width(), owner.window.height()) == (1240, 680)
    assert all(bar.rect().contains(each.geometry()) for each in bar.buttons.values())


def test_a_recent_folder_is_shortened_only_if_it_is_in_the_home_folder(driver, monkeypatch):
    driver.open()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, os.path.abspath("/home/me"))
    backup = os.path.abspath("/home/me too/photos")
    driver.window.welcome.show_recent([[os.path.abspath("/home/me/photos")], [backup]])
    assert wait(lambda: driver.buttons(os.path.join("~", "photos")) and driver.buttons(backup))


def test_no_control_flashes_up_as_a_window_of_its_own(driver, folder, qapp):
    shown = []

    class Watch(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                shown.append(type(watched).__name__)
            return False

    qapp.installEventFilter(watch := Watch())
    driver.open(folder)
    qapp.removeEventFilter(watch)
    assert shown == ["Window"]


def test_every_control_has_an_accessible_name(taught):
    taught.go("Groups")
    taught.window.edit_preferences()
    taught.export()
    taught.settle()
    kinds = QAbstractButton, QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox
    controls = [
        widget
        for widget in taught.window.findChildren(QWidget)
        if isinstance(widget, kinds)
        and not isinstance(widget, QScrollBar | QHeaderView)
        and not isinstance(widget.parent(), QTableView)  # its corner, which is never shown
        and not widget.objectName().startswith(("qt_", "Scroll"))
        and (widget.window() is taught.window or isinstance(widget.window(), QDialog))
    ]
    nameless = [
        widget
        for widget in controls
        if not widget.accessibleName()
        and not QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
    ]
    assert len(controls) > 50
    assert not nameless
    assert "your answer" in " ".join(taught.grid.describe(row) for row in taught.grid.rows)


def test_the_shortcut_sheet_lists_the_menus_keys(owner):
    owner.key("F1")
    assert {"Never share", "N", "Ctrl+E"} <= {
        e.text() for e in owner.dialog(QDialog).findChildren(QLabel)
    }


@pytest.mark.parametrize("key", ["Space", "Return"])
def test_a_key_presses_the_button_that_has_the_focus(owner, key):
    (why,) = owner.buttons("Why?")
    why.setFocus()
    owner.key(key)
    assert owner.why.isVisible()
    assert owner.page() is owner.browser
