"""A quick guard on accuracy. Nothing that ships was trained on these snapshots."""

import json

import numpy as np
import pytest

from photosorter.knowledge import Head
from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.natures import Nature, Scope, Wish, natures_of, placed
from photosorter.learn.albums.questions import questions
from photosorter.learn.albums.reference import shipped_reference
from photosorter.learn.albums.space import prepare
from tests.learn.albums.folders import clicked, f1, guessed, sure


@pytest.fixture(scope="module")
def snapshots(shared_photos, vectors_of):
    """A space, and for a kind of thing which photos show it: at all, and over a given share."""
    listed = sorted(json.loads((shared_photos / "everyday.json").read_bytes()).items())[:500]
    vectors = vectors_of([shared_photos / "everyday" / name for name, _ in listed])

    def showing(kind, least=0):
        areas = (
            [(r - x) * (b - y) for k, _, x, y, r, b in things if k == kind] for _, things in listed
        )
        return np.array([max(each, default=0) > least for each in areas])

    return prepare(vectors, shipped_reference()), showing


@pytest.mark.parametrize(("head", "kind"), [(0, "cat"), (1, "dog"), (2, "person")])
def test_snapshots_are_sorted_before_any_click(snapshots, head, kind):
    space, showing = snapshots
    found = sure(space, np.zeros((500, 1), np.int8), [Wish(Head(head))])
    assert f1(found[:, 0], showing(kind)) > 0.8


@pytest.mark.parametrize("kind", ["aeroplane", "horse"])
def test_more_right_answers_keep_an_album_of_the_owners_own_clean(snapshots, kind):
    space, showing = snapshots
    answers, large = np.zeros((500, 1), np.int8), np.flatnonzero(showing(kind, 0.15))
    for count in (5, 10, 20):
        answers[large[:count]] = Answer.YES
        found = sure(space, answers)[:, 0]
        assert showing(kind)[found].mean() > 0.85
        assert found[large].mean() > 0.75


def test_an_album_of_any_name_draws_on_the_head_that_its_examples_show(snapshots):
    space, showing = snapshots
    answers = clicked(np.where(showing("dog", 0.15), "dog", ""), "dog")
    assert natures_of(space, answers, [Wish()]) == [Nature(Scope.KIND, (Head.DOGS,))]


def test_one_dog_goes_inside_dogs_and_is_told_from_the_others(shared_photos, vectors_of):
    own = sorted(max((shared_photos / "individuals").iterdir()).iterdir())
    others = sorted((shared_photos / "dogs").iterdir())[-60:]
    space = prepare(vectors_of(own + others), shipped_reference())
    names, wishes = np.repeat(["rex", "dog"], [len(own), 60]), [Wish(Head.DOGS), Wish()]
    answers = clicked(names, "", "rex")
    assert placed(natures_of(space, answers, wishes), wishes) == {1: 0}
    assert f1(sure(space, answers, wishes)[:, 1], names == "rex") > 0.75


def test_photos_of_one_person_make_nobody_else_sure(shared_photos, vectors_of):
    paths = sorted((shared_photos / "faces").glob("person-*/*"))
    names = np.array([path.parent.name for path in paths])
    found = sure(prepare(vectors_of(paths), shipped_reference()), clicked(names, "person-1"))
    assert not found[names != "person-1"].any()


def test_review_finds_out_that_five_of_one_breed_stood_for_all_cats(shared_photos, vectors_of):
    breed = sorted((shared_photos / "breeds" / "Maine_Coon").iterdir())[:5]
    paths = breed + sorted((shared_photos / "cats").iterdir())[:100]
    space, answers = prepare(vectors_of(paths), shipped_reference()), np.zeros((105, 1), np.int8)
    answers[:5] = Answer.YES
    assert sure(space, answers).mean() < 0.5
    for _ in range(2):
        natures, guesses = natures_of(space, answers, [Wish()]), guessed(space, answers)
        answers[questions(space, answers, natures, guesses, 5, answers[:, 0] == 0)] = Answer.YES
    assert sure(space, answers).mean() > 0.95
