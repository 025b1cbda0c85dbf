from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photosorter.learn.albums.answers import Answer
from photosorter.library.core import Library
from photosorter.library.model.nesting import nested
from photosorter.store.records import TOP, Album
from tests import drawn

DOGS, REX = 2, 3


@pytest.fixture
def home(tmp_path):
    """A library, and the rows of its dogs, of which the first three were answered as Rex."""
    dogs = drawn.fill(tmp_path, dog=8, cat=3)["dog"]
    with Library(tmp_path) as library:
        library.scan()
        rows = [library.row(path) for path in dogs]
        library.editor.choose(rows[3:4], DOGS)
        library.editor.choose(rows[:3], library.editor.add_album("Rex").id)
        yield library, rows


def test_an_album_of_dogs_goes_inside_dogs_and_takes_nothing_from_it(home):
    library, dogs = home
    sorting = library.learn()
    assert sorting.inside == {REX: DOGS}
    assert np.flatnonzero(sorting.members(DOGS)).tolist() == sorted(dogs)
    assert sorting.examples(DOGS)[dogs[:3]].all()
    assert sorting.answers[dogs[3], sorting.column(REX)] == Answer.NONE


def test_an_explicit_no_stands(home):
    library, dogs = home
    library.editor.reject([dogs[0], dogs[5]], DOGS)
    sorting = library.learn()
    assert not sorting.members(DOGS)[[dogs[0], dogs[5]]].any()
    assert sorting.members(REX)[[dogs[0], dogs[5]]].tolist() == [True, False]


def test_the_owner_can_move_it_out(home):
    library, dogs = home
    library.editor.change_album(REX, lambda album: replace(album, inside=TOP))
    sorting = library.learn()
    assert sorting.inside == {}
    assert not sorting.members(DOGS)[dogs[:3]].any()


@given(st.permutations(range(1, 6)), st.dictionaries(st.integers(1, 5), st.integers(1, 6)))
def test_the_learners_placing_never_closes_a_circle(order, learned):
    albums = [Album(order[0], "", inside=order[1]), *(Album(each, "") for each in order[1:])]
    inside = nested(albums, learned)
    assert inside[order[0]] == order[1]
    for album in order:
        for _ in order:
            album = inside.get(album)
        assert album is None


def test_cats_still_fills_itself_under_a_new_name(home):
    library, _ = home
    library.editor.change_album(1, lambda album: replace(album, name="Katzen"))
    assert library.learn().members(1).sum() == 3
