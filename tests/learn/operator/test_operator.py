from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from photosorter.errors import PhotoSorterError
from photosorter.learn.operator import transform
from photosorter.learn.operator.classifiers import CLASSIFIERS, Samples, tree
from photosorter.learn.operator.transform import Pair, train
from photosorter.learn.operator.window import Window, raw_values

odd = st.integers(0, 3).map(lambda half: 2 * half + 1)


def noise(seed, shape=(40, 50, 1)):
    return np.random.default_rng(seed).integers(0, 2, shape, np.uint8) * 255


def neighbours(seed, levels=2):
    """The output depends on the pixel above and, for more than two levels, the one to the left."""
    image = noise(seed)
    padded = np.pad(image[..., 0] > 0, 1, mode="edge").astype(np.uint32)
    return Pair(image, 10 + padded[:-2, 1:-1] + (levels - 2) * padded[1:-1, :-2])


def spy(seen, samples, progress):
    seen.append(samples)
    return tree(samples, progress)


@pytest.mark.parametrize("levels", [2, 4])
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_every_classifier_carries_a_local_rule_to_a_new_picture(name, levels):
    operator = train([neighbours(0, levels)], Window(3, 3), raw_values, CLASSIFIERS[name])
    fresh = neighbours(1, levels)
    assert np.array_equal(operator.apply(fresh.image), fresh.wanted)
    assert np.array_equal(operator.chance(fresh.image, 10) > 0.5, fresh.wanted == 10)


def test_a_window_is_height_by_width():
    tall, wide = (train([neighbours(0)], Window(*s), raw_values, tree) for s in ((3, 1), (1, 3)))
    assert tall.mistakes(neighbours(1)) == (0, 2000)
    assert wide.mistakes(neighbours(1))[0] > 500


def test_the_extractor_decides_what_the_classifier_sees():
    def brightness(views):
        return views.mean(axis=(1, 2), dtype=np.float32)

    image = noise(0)
    wanted = (Window(3, 3).views(image).mean(axis=(2, 3, 4)) > 127).astype(np.uint32)
    operator = train([Pair(image, wanted)], Window(3, 3), brightness, tree)
    assert len(operator.model.feature) == 3
    assert np.array_equal(operator.apply(image), wanted)


def test_a_tree_as_arrays_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    vectors, fresh = random.random((2, 500, 6), np.float32)
    classes = random.integers(0, 3, 500)
    ours = tree(Samples(vectors, classes, np.ones(500, np.float32)), lambda done, total: None)
    theirs = DecisionTreeClassifier(random_state=0).fit(vectors, classes)
    assert np.array_equal(ours.chances(fresh), theirs.predict_proba(fresh))


def test_only_masked_places_teach_count_and_get_an_output():
    pair = neighbours(0)
    mask = np.zeros(pair.wanted.shape, bool)
    mask[:, :20] = True
    spoiled = Pair(pair.image, np.where(mask, pair.wanted, 99), mask)
    operator = train([spoiled], Window(3, 3), raw_values, tree)
    assert operator.levels.tolist() == [10, 11]
    assert operator.mistakes(spoiled) == (0, 800)
    assert np.array_equal(operator.apply(pair.image, mask), pair.wanted * mask)


@given(odd, odd, st.integers(1, 9), st.integers(2, 9), st.sampled_from([1, 3]), st.integers(1, 30))
def test_tiles_leave_no_seams(height, width, rows, columns, channels, tile):
    image = np.random.default_rng(0).integers(0, 256, (rows, columns, channels), np.uint8)
    image[0, :2, 0] = 0, 255
    wanted = (image[..., 0] > 127).astype(np.uint32)
    operator = train([Pair(image, wanted)], Window(height, width), raw_values, tree)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(transform, "TILE_PLACES", tile)
        assert np.array_equal(operator.apply(image), wanted)


def test_a_bounded_sample_draws_evenly_on_every_pair(monkeypatch):
    monkeypatch.setattr(transform, "MOST_SAMPLES", 600)
    seen = []
    pairs = (Pair(np.full((50, 50, 1), n, np.uint8), np.full((50, 50), n, "u4")) for n in range(3))
    train(pairs, Window(1, 1), raw_values, partial(spy, seen))
    assert len(seen[0].classes) == 600
    assert np.bincount(seen[0].classes) == pytest.approx([200] * 3, abs=40)
    assert np.array_equal(np.rint((seen[0].vectors[:, 0] + 1) * 127.5), seen[0].classes)


@pytest.mark.parametrize("sides", [(4, 3), (3, 0), (-1, 3), (53, 3)])
def test_a_window_needs_a_centre_and_a_bounded_size(sides):
    with pytest.raises(PhotoSorterError, match="odd number from 1 to 51"):
        Window(*sides)


@pytest.mark.parametrize(("counts", "cause"), [(True, "same everywhere"), (False, "black")])
def test_pairs_that_teach_nothing_are_refused(counts, cause):
    pair = Pair(noise(0), np.zeros((40, 50), np.uint32), np.full((40, 50), counts))
    with pytest.raises(PhotoSorterError, match=cause):
        train([pair], Window(3, 3), raw_values, tree)
