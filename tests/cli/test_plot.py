import numpy as np
import pytest
from PIL import Image

from photosorter.cli import plot
from photosorter.errors import PhotoSorterError

TRUTH = np.arange(200) % 2
LEAD = np.random.default_rng(0).normal(np.where(TRUTH, -4, 4))
SCORES = np.stack([LEAD, -LEAD], axis=1)


def drawn(path, *arguments):
    plot.draw(path, *arguments)
    with Image.open(path) as image:
        return np.asarray(image).astype(int)


def middles(picture):
    """How far across the blue is, and the orange."""
    blueness = picture[..., 2] - picture[..., 0]
    return [np.nonzero(side > 60)[1].mean() / plot.WIDTH for side in (blueness, -blueness)]


def test_each_album_has_its_own_colour_on_its_own_side(tmp_path):
    blue, orange = middles(drawn(tmp_path / "plot.png", ["cats", "dogs"], SCORES, TRUTH))
    assert orange < 0.4 and blue > 0.6


def test_weights_are_white_at_zero_however_lopsided_they_are(tmp_path):
    weights = np.array([[-1.0, 0, 4]] * 3)
    picture = drawn(tmp_path / "plot.png", ["0", "1"], SCORES, TRUTH, (), weights)
    left, middle, right = picture[plot.PANEL + 200, plot.WIDTH // 2 + np.array([-128, 0, 128])]
    assert middle.tolist() == [255] * 3 and tuple(right) == plot.BLUE
    assert left[0] > left[2] > 180


@pytest.mark.parametrize("count", [0, 1, 5])
def test_equal_scores_odd_names_and_more_albums_can_be_drawn(tmp_path, count):
    names, flat = ["a\nb", "caf\udce9", "long " * 80], np.zeros((4, 4))
    arguments = names, np.zeros((count, 3)), np.zeros(count, int), [(n, flat) for n in names], flat
    assert len(drawn(tmp_path / "plot.png", *arguments)) == 3 * plot.PANEL + plot.TILE_ROW


@pytest.mark.parametrize("name", ["missing/plot.png", "plot.unknown"])
def test_a_plot_that_cannot_be_saved_names_the_file(tmp_path, name):
    with pytest.raises(PhotoSorterError, match=name.split("/")[-1]):
        plot.draw(tmp_path / name, ["cats", "dogs"], SCORES, TRUTH)
