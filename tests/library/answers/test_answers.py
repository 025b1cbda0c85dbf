"""What each way of answering means, and undoing it."""

import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photosorter.errors import PhotoSorterError
from photosorter.learn.albums.answers import Answer, Verdict
from photosorter.learn.subject.strokes import Stroke
from photosorter.library.core import Library
from photosorter.library.model import views
from photosorter.library.model.views import Kind, Order, View
from photosorter.store.records import Marks
from tests.library.owner import run

CATS, DOGS = 1, 2
YES, NO, IMPLIED, NONE = Answer.YES, Answer.NO, Answer.IMPLIED_NO, Answer.NONE


@pytest.fixture
def editor(library):
    library.scan()
    return library.editor


def said(library, row=0):
    return library.sorting().answers[row].tolist()


def test_each_way_of_answering_keeps_its_intent(library, editor):
    editor.also([0], CATS)
    assert said(library) == [YES, NONE]
    editor.choose([0], DOGS)
    assert said(library) == [IMPLIED, YES]
    editor.reject([0], CATS)
    assert said(library) == [NO, YES]
    editor.choose([0], CATS, DOGS)
    assert said(library) == [YES, YES]
    editor.in_none([0])
    assert said(library) == [NO, NO]
    editor.never_share([0])
    editor.clear([0])
    assert library.table.marks(0) == Marks(never_share=True)
    assert said(library) == [NONE, NONE]


def test_chips_choose_then_add_then_take_back(library, editor):
    steps = [(CATS, [YES, IMPLIED]), (DOGS, [YES, YES]), (CATS, [IMPLIED, YES]), (DOGS, [0, 0])]
    for album, expected in steps:
        editor.toggle([0], album, like=0)
        assert said(library) == expected


def test_a_choice_that_was_rejected_implies_nothing_afterwards(library, editor):
    editor.choose([0], CATS)
    before = library.table.marks(0)
    editor.reject([0], CATS)
    editor.take_back(0, CATS, before)
    assert library.table.marks(0) == before
    editor.reject([0], CATS)
    editor.add_album("Garden", [0])
    assert said(library) == [NO, NONE, YES]


def test_a_later_album_may_ask_about_a_chosen_photo_but_never_takes_it(library, editor):
    editor.choose([0], CATS)
    editor.add_album("Garden", range(1, 6))
    sorting = library.sort()
    assert sorting.answers[0, 2] == IMPLIED
    assert sorting.settled[0].tolist() == [True, True, False]
    assert sorting.verdicts[0, 2] != Verdict.IN


def test_deleting_an_album_frees_its_photos_until_it_is_undone(library, editor):
    editor.choose([0], CATS)
    editor.change_album(CATS, lambda album: replace(album, deleted=True))
    assert said(library) == [NONE]
    editor.add_album("cats")
    assert said(library) == [NONE, NONE]
    editor.undo()
    editor.undo()
    assert said(library) == [YES, IMPLIED]


def test_two_albums_cannot_share_a_name(editor):
    assert editor.add_album("  cATs ").id == CATS
    with pytest.raises(PhotoSorterError, match="already an album"):
        editor.change_album(DOGS, lambda album: replace(album, name="CATS"))


def test_undo_leaves_a_never_share_that_was_given_elsewhere(library, editor):
    editor.choose([0], CATS)
    run("label", library.table.paths[0], "--never-share")
    editor.undo()
    assert library.table.marks(0) == Marks(never_share=True)


def test_never_share_teaches_nothing(library, editor):
    editor.choose([0, 1], CATS)
    before = library.sort().scores
    editor.never_share([1, 2, 3])
    assert (library.sort().scores == before).all()


def test_views_and_their_counts_agree(library, editor):
    editor.choose(range(6), CATS)
    editor.in_none(range(6, 18))
    editor.never_share([0])
    sorting = library.sort()
    counts = views.tally(library.table, sorting)
    for view, count in counts.views.items():
        for order in Order:
            assert len(views.arrange(library.table, sorting, view, order)) == count
    assert (counts.views[View(Kind.ALBUM, CATS)], counts.views[View(Kind.NO_ALBUM)]) == (6, 12)
    assert counts.covers == {CATS: 1}


some_rows, an_album = st.lists(st.integers(0, 2), max_size=3), st.sampled_from([CATS, DOGS])
actions = st.one_of(
    st.tuples(st.sampled_from(["choose", "also", "reject"]), some_rows, an_album),
    st.tuples(st.sampled_from(["in_none", "clear"]), some_rows),
    st.tuples(st.just("never_share"), some_rows, st.booleans()),
    st.tuples(st.just("toggle"), some_rows, an_album, st.integers(0, 2)),
    st.tuples(st.just("add_album"), st.sampled_from(["Cats", "Garden", "Beach"]), some_rows),
    st.tuples(st.just("change_album"), an_album, st.just(lambda a: replace(a, deleted=True))),
    st.tuples(
        st.just("add_stroke"),
        st.just(CATS),
        st.integers(0, 1),
        st.sampled_from([None, Stroke(True, 0.1, ((0.5, 0.5),))]),
    ),
)


@given(steps=st.lists(actions, min_size=1, max_size=8))
def test_undo_and_redo_retrace_any_history(drawings, steps):
    with (
        tempfile.TemporaryDirectory() as scratch,
        Library(drawings, features="pixels", catalogue=Path(scratch, "c.db")) as library,
    ):
        library.scan()
        editor, catalogue = library.editor, library.catalogue

        def state():
            marks = [library.table.marks(row) for row in range(3)]
            assert marks == [catalogue.marks().get(d, Marks()) for d in library.table.digests[:3]]
            return catalogue.albums(), marks, editor.strokes(CATS)

        states = {0: state()}
        for name, *arguments in steps:
            getattr(editor, name)(*arguments)
            assert states.setdefault(len(editor.done), state()) == state()
        for step in [editor.undo] * len(states) + [editor.redo] * len(states):
            step()
            assert state() == states[len(editor.done)]
