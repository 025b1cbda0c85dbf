import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from photosorter.learn.albums.neighbours import blended, without_poses
from photosorter.learn.vectors import unit


def breeds(seed=0):
    """Eight kinds that differ a little, under noise that is strong in a third of the directions."""
    chance = np.random.default_rng(seed)
    kinds = np.repeat(np.arange(8), 40)
    noise = chance.normal(size=(len(kinds), 60)) * np.where(np.arange(60) < 20, 2, 0.7)
    return unit(chance.normal(size=(8, 60))[kinds] + noise), kinds


def contrast(points, kinds):
    alike, same = points @ points.T, kinds[:, None] == kinds
    return alike[same].mean() - alike[~same].mean()


def test_shrinking_poses_and_blending_each_set_kinds_further_apart():
    points, kinds = breeds()
    stretched = without_poses(points)
    assert contrast(stretched, kinds) > contrast(points, kinds) + 0.1
    assert contrast(blended(stretched), kinds) > contrast(stretched, kinds) + 0.1


@given(count=st.integers(0, 30), levels=st.sampled_from([1, 2, 50]), seed=st.integers(0, 9))
def test_few_equal_or_blank_points_stay_finite(count, levels, seed):
    points = unit(np.random.default_rng(seed).integers(levels, size=(count, 6)))
    result = blended(without_poses(points))
    assert (result.shape, result.dtype) == (points.shape, np.float32)
    assert np.isfinite(result).all()
