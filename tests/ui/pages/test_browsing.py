"""The timeline, its filters, the large view and the folder tree, in a library of several years."""

from datetime import date

import pytest
from PIL import Image
from PIL.ExifTags import IFD, Base
from PySide6.QtCore import QDate, QPoint, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QDateEdit, QDialog

from photosorter.library.model.query import Query
from photosorter.ui.shell.view_list import DraggedAlbum
from tests.drawn import draw
from tests.library.owner import rows
from tests.ui.driver import LEFT, PLAIN, wait

MONTHS = {"2024:08": "Trips/Sea", "2024:03": "Home", "2021:12": "Home", "2019:05": "Trips/Hills"}


def save(path, seed, month, size=(160, 120)):
    path.parent.mkdir(parents=True, exist_ok=True)
    tags = Image.Exif()
    tags[IFD.Exif] = {Base.DateTimeOriginal: f"{month}:{28 - seed % 10} 12:30:00"}
    draw("scene", seed, size).save(path, exif=tags.tobytes())
    return path


@pytest.fixture
def root(tmp_path):
    return tmp_path / "Pictures"


@pytest.fixture
def photos(root):
    """Ten a month, the newest first. Every third is upright."""
    return [
        save(root / folder / f"{seed}.jpg", seed, month, (160, 120) if seed % 3 else (120, 160))
        for index, (month, folder) in enumerate(MONTHS.items())
        for seed in range(10 * index, 10 * index + 10)
    ]


@pytest.fixture
def owner(driver, root, photos):
    driver.open(root, features="pixels")
    wait(lambda: driver.shown() == photos)
    return driver


def tiles(owner):
    return [owner.grid.tile(place) for place in range(len(owner.grid.rows))]


def test_whole_photos_lie_under_their_months_and_a_year_is_one_click_away(owner):
    grid, scrubber = owner.grid, owner.browser.scrubber
    titles = ["August 2024", "March 2024", "December 2021", "May 2019"]
    assert [(each.start, each.title) for each in grid.sections] == list(
        zip(range(0, 40, 10), titles, strict=True)
    )
    shapes = [tile.width() / tile.height() for tile in tiles(owner)[:3]]
    assert shapes == pytest.approx([3 / 4, 4 / 3, 4 / 3], abs=0.02)
    assert list(scrubber.years()) == [2024, 2021, 2019]
    QTest.mouseClick(scrubber, LEFT, PLAIN, scrubber.years()[2021].center().toPoint())
    assert (grid.in_sight().start, scrubber.bubble.text()) == (20, "December 2021")
    down = grid.tile(20).top()
    for width in (1100, 950, 1240):
        owner.window.resize(width, 680)
        owner.settle()
        assert grid.tile(20).top() == down


def test_keys_shift_clicks_and_screen_readers_follow_the_lines(owner, photos):
    grid = owner.grid
    owner.select(photos[1])
    owner.key("Down")
    below, above = grid.tile(grid.currentIndex().row()), grid.tile(1)
    assert 0 < below.top() - above.bottom() < 10
    assert below.left() - 5 < above.center().x() < below.right() + 5
    owner.key("End")
    assert grid.viewport().rect().contains(grid.tile(39).toRect())
    owner.key("Shift+Left")
    assert grid.selected().tolist() == grid.rows[38:].tolist()
    owner.click(photos[12])
    owner.click(photos[2], Qt.KeyboardModifier.ShiftModifier)
    assert grid.selected().tolist() == grid.rows[2:13].tolist()
    spoken = QAccessible.queryAccessibleInterface(grid).child(2)
    assert spoken.text(QAccessible.Text.Name).startswith("2.jpg\n")
    assert spoken.rect().contains(grid.viewport().mapToGlobal(grid.tile(2).center().toPoint()))


def test_a_newcomer_moves_nothing_under_the_pointer(owner, root, photos):
    chip = owner.grid.chips(1)[0][1].center().toPoint()
    QTest.mouseMove(owner.grid.viewport(), chip)
    before = tiles(owner)
    new = save(root / "Home/new.jpg", 99, "2024:09")
    owner.session.scanning.look_again()
    wait(lambda: new in owner.shown())
    owner.settle()
    assert (owner.shown(), tiles(owner)[:-1]) == ([*photos, new], before)
    owner.press("Refresh")
    assert owner.shown() == [new, *photos]


def test_filters_add_up_and_follow_the_owner_into_an_album(owner, root, photos):
    filters = owner.browser.filters
    owner.select(photos[0], photos[10], photos[30])
    owner.key("H")
    owner.key("1")
    heart = owner.grid.tile(31).topRight().toPoint() + QPoint(-16, 16)
    QTest.mouseClick(owner.grid.viewport(), LEFT, PLAIN, heart)
    owner.pick(filters.folder.menu(), "Trips", "All of Trips")
    assert owner.shown() == photos[:10] + photos[30:]
    owner.press("Favourites")
    assert owner.shown() == [photos[0], photos[30], photos[31]]
    owner.pick(filters.dates.menu(), "2024")
    owner.go("Cats")
    assert owner.shown() == [photos[0]]
    year = {"since": date(2024, 1, 1), "until": date(2024, 12, 31)}
    assert owner.browser.query() == Query((1,), folder=str(root / "Trips"), favourites=True, **year)
    assert [(badge.written, badge.sign) for badge in owner.grid.badges(owner.row(photos[0]))] == [
        ("", "check")
    ]


def test_two_typed_dates_keep_their_years_in_either_order(owner, photos):
    owner.pick(owner.browser.filters.dates.menu(), "Other dates…")
    dialog = owner.dialog(QDialog)
    ends = QDate(2024, 3, 19), QDate(2021, 12, 28)
    for field, day in zip(dialog.findChildren(QDateEdit), ends, strict=True):
        field.selectAll()
        field.lineEdit().setText(field.locale().toString(day, field.displayFormat()))
    owner.press("Show", dialog)
    assert owner.shown() == photos[19:21]


def test_the_large_view_gives_details_zooms_to_full_size_pans_and_turns(driver, root):
    photo = save(root / "Home/big.jpg", 0, "2024:08", (2400, 1200))
    original = photo.read_bytes()
    driver.open(root, features="pixels")
    driver.select(photo)
    driver.key("Space")
    canvas, details = driver.viewer.canvas, driver.viewer.details
    assert all(each in details.text() for each in ("2024", "12:30", "2400", "kB", "Home"))
    driver.key("Z")
    assert canvas.picture().width() == round(canvas.frame().width()) == 2400
    QTest.mousePress(canvas, LEFT, PLAIN, QPoint(10, 10))
    QTest.mouseMove(canvas, QPoint(5000, 10))
    QTest.mouseRelease(canvas, LEFT, PLAIN, QPoint(5000, 10))
    assert canvas.frame().left() == pytest.approx(0)
    driver.key("Esc")
    driver.key("T")
    assert canvas.picture().height() == 2 * canvas.picture().width()
    assert canvas.frame().height() == pytest.approx(canvas.height())
    driver.key("Esc")
    assert driver.grid.tile(0).width() < driver.grid.tile(0).height()
    driver.key("Ctrl+Z")
    assert driver.window.status.text.text() == "Undone: Turn 1 photo"
    assert driver.grid.tile(0).width() > driver.grid.tile(0).height()
    assert photo.read_bytes() == original


def test_chips_leave_most_of_a_small_photo_in_sight(owner):
    owner.browser.zoom.setValue(owner.browser.zoom.minimum())
    for place, tile in enumerate(tiles(owner)):
        chips = owner.grid.chips(place)
        assert chips[-1][0].text == "None"
        assert all(tile.contains(rect) and rect.top() > tile.center().y() for _, rect in chips)


def test_a_folder_becomes_an_album_of_any_kind_that_can_move_into_another(owner, root, photos):
    def sidebar():
        return [(line.text, line.depth) for line in owner.sidebar.views.lines if line.view.album]

    owner.open(root)  # only the network knows kinds
    owner.folder_menu(root / "Trips", "Make an album of this folder…")
    dialog = owner.dialog(QDialog)
    dialog.findChild(QComboBox).setCurrentText("None of these")
    owner.press("Make album", dialog)
    owner.activate()
    assert [p for p in photos if owner.answers(p) == ["Trips"]] == photos[:10] + photos[30:]
    assert owner.session.album(owner.browser.album).kind == "none"
    owner.pick(owner.window.menus.album, "Kind", "People")
    assert owner.session.album(owner.browser.album).kind == "people"
    owner.pick(owner.window.menus.album, "Inside", "Cats")
    assert sidebar() == [("Cats", 0), ("Trips", 1), ("Dogs", 0)]
    views = owner.sidebar.views.viewport()
    for album, onto, expected in (
        (1, "Trips", [("Cats", 0), ("Trips", 1), ("Dogs", 0)]),
        (3, "Dogs", [("Cats", 0), ("Dogs", 0), ("Trips", 1)]),
        (3, "All photos", [("Cats", 0), ("Dogs", 0), ("Trips", 0)]),
    ):
        owner.drop(DraggedAlbum(album), views, owner.sidebar_point(onto))
        assert sidebar() == expected


def test_a_folder_that_is_left_out_stays_out_until_it_is_brought_back(owner, root, photos):
    def without_home():
        wait(lambda: owner.shown() == photos[:10] + photos[30:])
        tree = owner.sidebar.folders
        return tree.note(tree.folder_of(owner.folder_item(root / "Home"))) == "Left out"

    owner.show_folder(str(root / "Home"))
    owner.folder_menu(root / "Home", "Leave this folder out")
    assert without_home()
    owner.key("Ctrl+Z")
    wait(lambda: owner.shown() == photos)
    owner.key("Ctrl+Shift+Z")
    assert {path.split("/")[0] for path in rows(root)} == {"Trips"}
    owner.open(root, features="pixels")
    assert without_home()
    assert len(owner.session.table.paths) == 20  # they were not shown even for a moment
    owner.folder_menu(root / "Home", "Bring this folder back")
    wait(lambda: owner.shown() == photos)
    assert owner.count("New") is None


def test_it_reopens_on_the_last_library_and_says_what_is_new(owner, root, photos):
    def start_again():
        owner.close()
        owner.application.start([], "pixels")
        owner.activate()
        owner.settle()

    assert owner.count("New") is None
    owner.close()
    photos[0].rename(root / "moved.jpg")
    new = [save(root / f"new-{seed}.jpg", seed, "2020:01") for seed in (50, 51)]
    start_again()
    assert owner.window.status.text.text() == "Up to date. New since last time: 2 photos."
    owner.go("New")
    assert owner.shown() == new
    start_again()
    assert (owner.count("All photos"), owner.count("New")) == (42, None)
    owner.window.open_folders([])
    start_again()
    assert owner.window.welcome.isVisible()


def test_in_a_narrow_window_the_size_slider_makes_room_for_the_filters(owner):
    for width, shown in ((2000, True), (owner.window.minimumSizeHint().width(), False)):
        owner.window.resize(width, 700)
        wait(lambda shown=shown: owner.browser.zoom.isVisible() == shown)
    assert owner.browser.filters.dates.isVisible()
