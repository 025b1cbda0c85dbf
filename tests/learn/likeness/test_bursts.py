import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photosorter.learn.likeness.bursts import best, near_copies, stacks
from photosorter.photos.decode import decode
from tests.learn.clouds import clouds
from tests.learn.shots import blurred, exposed, halved, recompressed, sketches


def shots(scenes, shake=3):
    """A vector and a sketch for each shot, given which scene it shows."""
    random = np.random.default_rng(0)
    scenes = np.asarray(scenes, int)
    looks = random.normal(0, 30, (scenes.max(initial=0) + 1, 256))[scenes]
    looks += random.normal(0, shake, looks.shape)
    return looks[:, :64], np.clip(looks[:, 64:] + 128, 0, 255).astype(np.uint8)


def undated(count):
    return np.full(count, np.nan)


@given(st.lists(st.integers(0, 9), max_size=40))
def test_copies_are_stacked_on_the_first(scenes):
    assert stacks(*shots(scenes), undated(len(scenes))).tolist() == list(map(scenes.index, scenes))


def test_undated_copies_find_each_other_in_a_large_folder():
    labels = stacks(*shots(np.tile(np.arange(2000), 2)), undated(4000))
    assert (labels[:2000] == np.arange(2000)).all()
    assert (labels[2000:] == labels[:2000]).mean() > 0.98


def test_the_clock_joins_looser_shots_and_parts_other_days():
    loose = shots([0, 0, 0], shake=7)
    assert stacks(*loose, np.array([101.0, 100, 9000])).tolist() == [1, 1, 2]
    assert stacks(*loose, undated(3)).tolist() == [0, 1, 2]
    assert stacks(*shots([0, 0, 0]), np.array([0, 86400, np.nan])).tolist() == [0, 1, 0]


def test_both_the_subject_and_the_layout_must_agree():
    (same, placed), (other, moved) = shots([0, 0]), shots([0, 1])
    assert stacks(same, moved, np.zeros(2)).tolist() == [0, 1]
    assert stacks(other, placed, np.zeros(2)).tolist() == [0, 1]


def test_a_slowly_changing_scene_is_not_one_stack():
    vectors, small = shots([0, 1])
    share = np.linspace(0, 1, 60)[:, None]
    frames = [(1 - share) * ends[0] + share * ends[1] for ends in (vectors, small)]
    labels = stacks(frames[0], frames[1].astype(np.uint8), np.arange(60) / 10)
    assert 3 <= len(set(labels)) <= 8 and (np.diff(labels) >= 0).all()


def test_near_copies_are_the_other_shots_of_one_scene():
    assert near_copies(*shots([0, 1, 0, 2, 0], shake=9), 2).tolist() == [0, 4]
    assert near_copies(*shots([0, 1, 0, 2, 1]), np.array([0, 1])).tolist() == [2, 4]


def test_the_best_are_sharp_and_varied():
    vectors, _ = clouds([4, 4, 4], spread=0.2)
    assert best(vectors, np.arange(12.0), 3).tolist() == [11, 7, 3]
    assert sorted(best(vectors, np.zeros(12), 99)) == list(range(12))
    assert len(best(vectors[:0], np.zeros(0), 3)) == 0


@pytest.mark.parametrize("change", [blurred, exposed, recompressed, halved])
def test_real_second_shots_are_stacked_and_different_cats_are_not(network, shared_photos, change):
    paths = sorted((shared_photos / "breeds" / "Bombay").iterdir())[:5]
    firsts = [decode(path.read_bytes(), 320).pixels for path in paths]
    pictures = firsts + [change(picture, np.random.default_rng(0)) for picture in firsts]
    vectors = np.stack([network.encode(picture)[0] for picture in pictures])
    assert stacks(vectors, sketches(pictures), np.arange(10.0)).tolist() == [0, 1, 2, 3, 4] * 2
