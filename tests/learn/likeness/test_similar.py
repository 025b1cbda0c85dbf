"""Searching by likeness, in each reducer's code."""

import subprocess
import sys

import numpy as np
import pytest

from photosorter.learn.likeness.reduce import REDUCERS, WIDTH, Code, learn_code
from photosorter.learn.likeness.similar import nearest
from tests.learn.clouds import clouds

EVERYTHING, KINDS = clouds([40, 40, 40, 40, 4, 1])
VECTORS, STRANGER = EVERYTHING[:-1], EVERYTHING[-1]


@pytest.fixture(scope="module", params=REDUCERS)
def code(request):
    return learn_code(VECTORS, request.param)


def search(code, query, count=10, within=None, vectors=VECTORS):
    return nearest(code.apply(vectors), code.apply(query[None]), count, within, (vectors, query))


def test_a_photo_finds_itself_and_then_its_own_kind(code):
    rows, distances = search(code, VECTORS[50])
    assert (rows[0], distances[0], len(rows)) == (50, 0, 10)
    assert (KINDS[rows] == KINDS[50]).all() and (np.diff(distances) >= 0).all()


def test_the_list_is_not_filled_up_with_unrelated_photos(code):
    assert sorted(search(code, VECTORS[160])[0]) == [160, 161, 162, 163]
    assert len(search(code, STRANGER)[0]) == 0


def test_a_given_limit_replaces_the_default(code):
    rows, distances = search(code, STRANGER, 1000, 2)
    assert len(rows) == len(VECTORS)
    assert search(code, STRANGER, 1000, distances[5])[0].tolist() == rows[:6].tolist()


def test_a_code_is_compact_repeatable_and_survives_saving(code):
    again = Code.from_bytes(learn_code(VECTORS, code.name).to_bytes())
    assert np.array_equal(again.apply(VECTORS), code.apply(VECTORS))
    assert code.apply(VECTORS).shape[1] == (VECTORS.shape[1] if code.name == "none" else WIDTH)
    assert code.apply(VECTORS).dtype == np.float32


def test_the_limit_follows_a_method_whose_vectors_are_all_alike():
    bright = VECTORS / 500 + 0.5
    rows, _ = search(learn_code(bright), bright[160], vectors=bright)
    assert sorted(rows) == [160, 161, 162, 163]


@pytest.mark.parametrize("name", REDUCERS)
@pytest.mark.parametrize("vectors", [VECTORS[:1], VECTORS[:3], VECTORS[[0] * 200]], ids=len)
def test_a_folder_with_little_to_compress_can_be_searched(name, vectors):
    rows, _ = search(learn_code(vectors, name), vectors[0], vectors=vectors)
    assert len(rows) == min(len(vectors), 10)


def test_an_empty_folder_has_no_neighbours():
    assert len(search(learn_code(VECTORS[:0]), STRANGER, vectors=VECTORS[:0])[0]) == 0


def test_a_saved_code_works_without_scikit_learn():
    script = """
import sys, numpy
from photosorter.learn.likeness import reduce, similar
reduce.Code.from_bytes(sys.stdin.buffer.read()).apply(numpy.ones((2, 128)))
assert not {"sklearn", "scipy"} & set(sys.modules)
"""
    saved = learn_code(VECTORS, "nmf").to_bytes()
    subprocess.run([sys.executable, "-c", script], input=saved, check=True)
