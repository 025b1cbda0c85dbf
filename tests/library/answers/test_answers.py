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


def test_marks_that_are_not_answers_survive_clearing_and_undo_alone(library, editor):
    editor.favourite([0])
    editor.turn([0], 3)
    editor.turn([0], 2)
    editor.never_share([0], False)
    assert said(library) == [NONE, NONE]
    editor.choose([0], CATS)
    editor.clear([0])
    assert library.table.marks(0) == Marks(may_share=True, favourite=True, turn=1)
    elsewhere = {library.table.digests[0]: library.table.paths[0]}
    library.catalogue.change(elsewhere, lambda _, marks: replace(marks, favourite=False))
    assert [editor.undo() for _ in range(4)] == [
        "Forget the answers for 1 photo",
        "Put 1 photo in Cats",
        "Let 1 photo be shared",
        "Turn 1 photo",
    ]
    assert library.table.marks(0) == Marks(favourite=False, turn=3)


def test_albums_nest_without_circles_and_outlive_their_parent(library, editor):
    def parents():
        return {album.name: album.inside for album in library.catalogue.albums()}

    pets, rex = (editor.add_album(name).id for name in ("Pets", "Rex"))
    editor.change_album(DOGS, lambda album: replace(album, inside=pets))
    editor.change_album(rex, lambda album: replace(album, inside=DOGS))
    nested = {"Cats": None, "Dogs": pets, "Pets": None, "Rex": DOGS}
    for inside in (pets, rex):
        with pytest.raises(PhotoSorterError, match="inside itself"):
            editor.change_album(pets, lambda album, inside=inside: replace(album, inside=inside))
    editor.change_album(DOGS, lambda album: replace(album, deleted=True))
    assert parents() == {"Cats": None, "Pets": None, "Rex": pets}
    assert editor.undo() == "Delete the album Dogs"
    assert parents() == nested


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
    st.tuples(st.sampled_from(["never_share", "favourite"]), some_rows, st.booleans()),
    st.tuples(st.just("turn"), some_rows, st.integers(-1, 3)),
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
