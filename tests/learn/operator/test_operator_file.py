import pickle
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photosorter.errors import PhotoSorterError
from photosorter.learn.operator.classifiers import CLASSIFIERS
from photosorter.learn.operator.file import SIGNATURE, dumps, loads
from photosorter.learn.operator.transform import Pair, train
from photosorter.learn.operator.window import Window, raw_values

IMAGE, FRESH = np.random.default_rng(0).integers(0, 256, (2, 20, 20, 3), np.uint8)


@cache
def trained(name):
    pair = Pair(IMAGE, (IMAGE[..., 1] // 100).astype(np.uint32))
    return train([pair], Window(3, 1), raw_values, CLASSIFIERS[name])


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_saved_operator_gives_the_same_output(name):
    operator = trained(name)
    assert np.array_equal(loads(dumps(operator)).chance(FRESH, 1), operator.chance(FRESH, 1))


@given(st.data())
def test_any_changed_byte_or_lost_tail_is_noticed(data):
    saved = bytearray(dumps(trained("tree")))
    place = data.draw(st.integers(0, len(saved) - 1))
    saved[place] ^= data.draw(st.integers(1, 255))
    for damaged in (saved, saved[:place]):
        with pytest.raises(PhotoSorterError, match="operator file"):
            loads(bytes(damaged))


def test_a_pickle_is_a_foreign_file():
    with pytest.raises(PhotoSorterError, match="not an operator file"):
        loads(pickle.dumps(trained("tree")))


def test_a_newer_format_asks_for_an_update():
    saved = bytearray(dumps(trained("tree")))
    saved[len(SIGNATURE)] += 1
    with pytest.raises(PhotoSorterError, match=r"format 2.*update"):
        loads(bytes(saved))


def test_arrays_that_would_loop_or_overrun_are_refused_despite_their_checksum():
    tree, layers = trained("tree"), trained("logistic")
    changes = (
        {"children": np.zeros_like(tree.model.children)},
        {"children": tree.model.children * 1000},
        {"feature": tree.model.feature + 9},
        {"threshold": tree.model.threshold * np.nan},
    )
    for broken in (
        *(replace(tree, model=replace(tree.model, **change)) for change in changes),
        replace(layers, window=Window(5, 5)),
        replace(layers, levels=layers.levels[:2]),
    ):
        with pytest.raises(PhotoSorterError, match="damaged"):
            loads(dumps(broken))
