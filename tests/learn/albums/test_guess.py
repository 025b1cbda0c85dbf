"""The default method, with its shipped parameters, on drawn pictures."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photosorter.knowledge import Head
from photosorter.learn.albums.answers import Answer, Verdict
from photosorter.learn.albums.guess import cuts
from photosorter.learn.albums.natures import Wish, natures_of
from photosorter.learn.albums.questions import questions
from photosorter.learn.albums.reference import shipped_reference
from photosorter.learn.albums.slips import slips
from photosorter.learn.albums.space import prepare
from photosorter.learn.albums.tuning import TUNING
from tests.learn.albums.folders import clicked, guessed, sure

PETS = [Wish(Head.CATS), Wish(Head.DOGS)]
ALBUMS = {"cat": Wish(Head.CATS), "dog": Wish(), "flower": Wish(), "scene": Wish()}


def space_of(vectors):
    return prepare(vectors, shipped_reference())


def test_cats_and_dogs_fill_themselves(cartoons):
    vectors, names = cartoons
    found = sure(space_of(vectors), clicked(names, "cat", "dog", clicks=0), PETS)
    assert np.array_equal(found, names[:, None] == ["cat", "dog"])


def test_an_album_of_no_kind_waits_for_examples(cartoons):
    vectors, names = cartoons
    assert not guessed(space_of(vectors), clicked(names, "flower", clicks=0)).scores.any()


def test_five_clicks_fill_an_album_of_the_owners_own(cartoons):
    vectors, names = cartoons
    found = sure(space_of(vectors), clicked(names, "flower", "scene"))
    assert np.array_equal(found, names[:, None] == ["flower", "scene"])


@given(album=st.sampled_from(list(ALBUMS)), seed=st.integers(0, 999))
def test_more_right_answers_never_let_strays_in(cartoons, album, seed):
    vectors, names = cartoons
    space, answers = space_of(vectors), np.zeros((len(names), 1), np.int8)
    order = np.random.default_rng(seed).permutation(np.flatnonzero(names == album))
    for count in (1, 2, 5, 10, 25):
        answers[order[:count]] = Answer.YES
        assert not sure(space, answers, [ALBUMS[album]])[names != album].any()


@given(album=st.sampled_from(list(ALBUMS)), count=st.integers(1, 30), seed=st.integers(0, 999))
def test_an_unrelated_folder_stays_out(cartoons, album, count, seed):
    vectors, names = cartoons
    chance = np.random.default_rng(seed)
    examples = chance.permutation(np.flatnonzero(names == album))[:count]
    folder = np.flatnonzero(names == chance.choice([each for each in ALBUMS if each != album]))
    rows = np.concatenate([examples, folder[: chance.integers(1, 31)]])
    found = sure(
        space_of(vectors[rows]), clicked(names[rows], album, clicks=count), [ALBUMS[album]]
    )
    assert not found[count:].any()


def test_an_answer_corrects_the_built_in_guess_of_photos_like_it(cartoons):
    vectors, names = cartoons
    space, answers = space_of(vectors), np.zeros((len(names), 1), np.int8)
    answers[np.flatnonzero(names == "cat")[:5]] = Answer.NO  # "I mean real cats"
    assert sure(space, answers, PETS[:1]).sum() < 5


def test_only_doubtful_photos_get_a_closer_look_and_it_counts(cartoons):
    vectors, names = cartoons
    space, asked = space_of(vectors), []
    space.known[:, Head.CATS] = np.resize([-9, -1, 9], len(names))

    def closer(rows):
        asked.extend(rows)
        seen = space_of(vectors[rows])
        seen.known[:] = 9
        return rows, seen

    verdicts = guessed(space, clicked(names, "cat", clicks=0), PETS[:1], closer).verdicts()
    assert asked == list(range(1, len(names), 3))
    assert verdicts[:3, 0].tolist() == [Verdict.OUT, Verdict.IN, Verdict.IN]


def test_strictness_moves_each_albums_cut(cartoons):
    vectors, names = cartoons
    guesses = guessed(space_of(vectors), clicked(names, "cat", "dog", clicks=0), PETS)
    moved = guesses.verdicts(np.array([1.0, -1.0])).sum(axis=0) - guesses.verdicts().sum(axis=0)
    assert moved[0] < 0 < moved[1]
    assert all(0 < cuts(level)[0] < cuts(level)[1] < 1 for level in (-1, 0, 1))


def test_the_learner_has_few_numbers_to_choose():
    assert sum(np.size(each) for each in vars(TUNING).values()) < 30


@pytest.mark.parametrize("knows", [True, False])
@given(
    photos=st.integers(0, 14),
    wishes=st.lists(st.builds(Wish, st.none() | st.sampled_from(Head), st.booleans()), max_size=3),
    levels=st.sampled_from([1, 2, 100]),
    answered=st.sampled_from([0.2, 0.6, 1.0]),
    seed=st.integers(0, 99),
)
def test_any_small_input_gives_the_same_valid_result(knows, photos, wishes, levels, answered, seed):
    chance = np.random.default_rng(seed)
    vectors = chance.integers(levels, size=(photos, 6, 384 if knows else 4)).astype(np.int8)
    answers = chance.choice(list(Answer), (photos, len(wishes))).astype(np.int8)
    answers[chance.random(photos) > answered] = Answer.NONE
    space, again = (prepare(vectors, shipped_reference() if knows else None) for _ in range(2))
    guesses = guessed(space, answers, wishes)
    assert guesses.scores.dtype == np.float32
    assert guesses.verdicts().shape == answers.shape
    assert ((guesses.scores >= 0) & (guesses.scores <= 1)).all()
    assert np.array_equal(guesses.scores, guessed(again, answers, wishes).scores)
    natures = natures_of(space, answers, wishes)
    assert not answers[questions(space, answers, natures, guesses, 3, ~answers.any(axis=1))].any()
    assert all(answers[pair] for pair in slips(guesses, answers))
