import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from photosorter.learn.likeness.groups import groups
from tests.learn.clouds import clouds


@pytest.mark.parametrize("sizes", [[2, 1], [60, 9], [50, 40, 30, 20, 10, 5], [4000, 900, 100]])
def test_it_finds_how_many_kinds_there_are_largest_first(sizes):
    vectors, kinds = clouds(sizes)
    found = [kinds[group].tolist() for group in groups(vectors)]
    assert found == [[kind] * size for kind, size in enumerate(sizes)]


def test_the_most_typical_photo_comes_first():
    vectors, _ = clouds([30, 20])
    vectors[7] = vectors[:30].mean(axis=0)
    assert groups(vectors)[0][0] == 7


@given(arrays(np.int8, st.tuples(st.integers(0, 30), st.just(4))))
def test_every_photo_is_in_one_group_and_the_same_one_each_time(vectors):
    found = [group.tolist() for group in groups(vectors)]
    assert sorted(row for rows in found for row in rows) == list(range(len(vectors)))
    assert all(found) and found == [group.tolist() for group in groups(vectors)]
