import numpy as np
import pytest
from PySide6.QtCore import QObject, QPoint, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest

from tests.drawn import draw
from tests.filming import film, tracks
from tests.ui.driver import LEFT, PLAIN

COLOURS = (200, 40, 40), (40, 200, 40), (40, 40, 200)


@pytest.fixture
def video(folder):
    """A cat walks in after three plain seconds."""
    shots = [np.full((150, 200, 3), colour, np.uint8) for colour in COLOURS]
    return film(folder / "late.mov", [*shots, draw("cat", 99, (200, 150))])


def second_shown(widget, point):
    """Which of the plain seconds a widget shows there, if any."""
    seen = widget.grab().toImage().pixelColor(point).getRgb()[:3]
    return next((n for n, c in enumerate(COLOURS) if np.abs(np.subtract(c, seen)).max() < 12), None)


def test_a_tile_shows_the_pet_and_follows_the_pointer(video, owner):
    grid, middle = owner.grid, owner.point(video)
    owner.settle()
    assert "Video, 0:04" in grid.describe(owner.row(video))
    assert second_shown(grid.viewport(), middle) is None
    tile = grid.tile(owner.place(video))
    for second in (0, 2, 1):
        across = round(tile.left() + tile.width() * (second + 0.5) / 4)
        QTest.mouseMove(grid.viewport(), QPoint(across, middle.y()))
        owner.settle()
        assert second_shown(grid.viewport(), middle) == second
    QTest.mouseMove(grid.viewport(), QPoint(1, 1))
    assert second_shown(grid.viewport(), middle) is None


class Player(QObject):
    @Slot(QUrl)
    def play(self, url):
        self.played = url


def test_the_large_view_steps_through_frames_and_opens_the_player(video, owner):
    owner.select(video)
    owner.key("Space")
    canvas = owner.viewer.canvas
    bar, middle = canvas.video_bar, canvas.rect().center()
    assert bar.time.text() == "0:03 / 0:04" and second_shown(canvas, middle) is None
    owner.key(",")
    assert second_shown(canvas, middle) == 2
    for ticks in range(280, 0, -20):
        bar.position.setValue(ticks)
    owner.settle()
    assert second_shown(canvas, middle) == 0
    QTest.mouseClick(bar.position, LEFT, PLAIN, QPoint(bar.position.width() * 3 // 8, 10))
    owner.settle()
    assert second_shown(canvas, middle) == 1
    QDesktopServices.setUrlHandler("file", player := Player(), "play")
    try:
        owner.key("P")
    finally:
        QDesktopServices.unsetUrlHandler("file")
    assert player.played == QUrl.fromLocalFile(str(video))
    owner.key("Left" if owner.place(video) else "Right")
    assert not bar.isVisible() and second_shown(canvas, middle) is None


def test_videos_are_filtered_and_go_only_when_asked_for(video, owner, tmp_path):
    kind = owner.browser.filters.kind
    owner.pick(kind.menu(), "Only photos")
    assert len(owner.shown()) == 38
    owner.pick(kind.menu(), "Only videos")
    assert owner.shown() == [video]
    owner.select(video)
    owner.key("1")
    owner.key("Ctrl+E")
    dialog = owner.export_dialog
    dialog.form.set_destination(tmp_path / "out")
    owner.settle()
    assert dialog.notes.text() == "Left out: 1 video." and not dialog.go.isEnabled()
    owner.press("Include videos", dialog)
    assert dialog.summary.text().startswith("1 video, about")
    owner.press("Export", dialog)
    assert [tracks(each) for each in (tmp_path / "out").rglob("*.mp4")] == [["h264", "aac"]]
    owner.press("Close", dialog)
    owner.activate()
    owner.key("Ctrl+E")
    assert not dialog.form.videos.isChecked()
