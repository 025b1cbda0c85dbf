import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photosorter.learn.albums.answers import Answer, Verdict
from photosorter.learn.albums.guess import cuts, guess
from photosorter.learn.albums.questions import questions
from photosorter.learn.albums.slips import slips
from photosorter.learn.albums.space import prepare
from tests.learn.albums.folders import clicked, direction, folder, with_bursts


def sure(vectors, answers, **options):
    verdicts = guess(prepare(vectors), answers, **options).verdicts()
    return np.where(answers == Answer.NONE, verdicts == Verdict.IN, answers == Answer.YES)


def f1(given, wanted):
    return 2 * (given & wanted).sum() / (given.sum() + wanted.sum())


def assert_sorted(vectors, names, answers, albums, least=0.85):
    for column, album in zip(sure(vectors, answers).T, albums, strict=True):
        assert f1(column, names == album) >= least, album


@pytest.mark.parametrize(
    ("counts", "albums", "clicks"),
    [
        ({"cat": 150, "dog": 80, "clutter": 400}, ("cat", "dog"), 5),
        ({"cat": 600, "dog": 30, "clutter": 100}, ("cat", "dog"), 5),
        ({"cat": 150, "dog": 150, "clutter": 200}, ("cat",), 5),
        ({"cat": 6, "dog": 6}, ("cat", "dog"), 4),
        ({"cat": 3000, "dog_rex": 20, "clutter": 5000}, ("cat", "dog_rex"), 5),
        ({"dog": 200, "dog_rex": 20, "dog_max": 20, "clutter": 200}, ("dog_rex",), 5),
    ],
    ids=["mostly neither", "uneven", "one album", "twelve photos", "large", "our dog"],
)
def test_a_few_clicks_sort_the_folder(counts, albums, clicks):
    vectors, names = folder(**counts)
    assert_sorted(vectors, names, clicked(names, *albums, clicks=clicks), albums)


def test_twenty_albums():
    albums = [f"kind{n}" for n in range(20)]
    vectors, names = folder(clutter=100, **dict.fromkeys(albums, 25))
    truth = names[:, None] == np.array(albums)
    assert f1(sure(vectors, clicked(names, *albums)), truth) > 0.9


def test_one_click_an_album_finds_the_top_album():
    vectors, names = folder(cat=200, dog=200)
    scores = guess(prepare(vectors), clicked(names, "cat", "dog", clicks=1)).scores
    assert np.mean(scores.argmax(axis=1) == (names == "dog")) > 0.98


def test_albums_overlap_although_each_click_named_only_one():
    vectors, names = folder(cat=100, garden=100, both=60, clutter=200)
    vectors[names == "both"] += 0.7 * (direction("cat") + direction("garden") - direction("both"))
    assert sure(vectors, clicked(names, "cat", "garden"))[names == "both"].mean() > 0.9


def test_the_particular_switch_keeps_an_album_from_growing_to_its_kind():
    vectors, names = folder(dog=200, clutter=200)
    answers = clicked(names, "dog")
    assert sure(vectors, answers).sum() > 180
    assert sure(vectors, answers, particular=np.array([True])).sum() < 50


def test_bursts_do_not_pass_for_albums():
    vectors, names, _ = with_bursts(*folder(cat=100, dog=60, clutter=150), frames=6)
    assert_sorted(vectors, names, clicked(names, "cat", "dog"), ("cat", "dog"))


def test_a_burst_follows_the_answer_to_one_frame():
    vectors, names, shots = with_bursts(*folder(cat=100, clutter=100), frames=4)
    answers, refused = clicked(names, "cat"), np.flatnonzero(names == "cat")[20]
    answers[refused] = Answer.NO
    assert not sure(vectors, answers)[shots == refused].any()


def test_one_mistaken_click_does_not_spoil_the_albums():
    vectors, names = folder(cat=150, dog=150, clutter=200)
    answers = clicked(names, "cat", "dog")
    answers[np.flatnonzero(names == "dog")[9]] = Answer.YES, Answer.IMPLIED_NO
    assert_sorted(vectors, names, answers, ("cat", "dog"))


def test_examples_from_elsewhere_claim_nothing_in_a_folder_without_their_kind():
    vectors, names = folder(cat=150, dog=5, clutter=300)
    answers = clicked(names, "cat", "dog")
    cats, dogs = sure(vectors, answers).T
    assert f1(cats, names == "cat") > 0.9
    assert dogs[names != "dog"].sum() <= 2


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("clicks", [5, 20, 150])
def test_features_that_see_nothing_are_not_sure(seed, clicks):
    vectors, _ = folder(seed, clutter=600)
    answers = clicked(np.resize(["cat", "dog"], 600), "cat", "dog", clicks=clicks)
    verdicts = guess(prepare(vectors), answers).verdicts()[~answers.any(axis=1)]
    assert np.mean(verdicts == Verdict.IN) < 0.03
    assert np.mean(verdicts == Verdict.UNSURE) > 0.5


def test_thousands_of_answers():
    vectors, names = folder(cat=2000, dog=2000, clutter=500)
    assert_sorted(vectors, names, clicked(names, "cat", "dog", clicks=1500), ("cat", "dog"), 0.97)


def test_an_album_without_examples_is_empty():
    vectors, names = folder(cat=30, clutter=30)
    verdicts = guess(prepare(vectors), clicked(names, "cat", "dog")).verdicts()
    assert (verdicts[:, 1] == Verdict.OUT).all()


def test_strictness_moves_each_albums_cut():
    vectors, names = folder(cat=100, dog=100, clutter=100)
    guesses = guess(prepare(vectors), clicked(names, "cat", "dog"))
    moved = guesses.verdicts(np.array([1.0, -1.0])).sum(axis=0) - guesses.verdicts().sum(axis=0)
    assert moved[0] < 0 < moved[1]
    assert all(0 < cuts(level)[0] < cuts(level)[1] < 1 for level in (-1, 0, 1))


@given(
    photos=st.integers(0, 14),
    albums=st.integers(0, 3),
    parts=st.sampled_from([1, 5]),
    levels=st.sampled_from([1, 2, 100]),
    answered=st.sampled_from([0.2, 0.6, 1.0]),
    seed=st.integers(0, 99),
)
def test_any_small_input_gives_the_same_valid_result(photos, albums, parts, levels, answered, seed):
    chance = np.random.default_rng(seed)
    vectors = chance.integers(levels, size=(photos, parts, 4)).astype(np.int8)
    answers = chance.choice(list(Answer), (photos, albums)).astype(np.int8)
    answers[chance.random(photos) > answered] = Answer.NONE
    space = prepare(vectors)
    guesses, again = (
        guess(each, answers, closer=lambda looks: {at: vectors[at.row] for at in looks})
        for each in (space, prepare(vectors))
    )
    assert guesses.scores.dtype == np.float32
    assert guesses.verdicts().shape == answers.shape
    assert ((guesses.scores >= 0) & (guesses.scores <= 1)).all()
    assert np.array_equal(guesses.scores, again.scores)
    assert not answers[questions(space, answers, guesses, 3, ~answers.any(axis=1))].any()
    assert all(answers[pair] for pair in slips(space, answers))


def test_a_loose_album_does_not_take_in_all_that_is_not_a_pet():
    wholes, names = folder(cat=150, dog=120, beach=40, clutter=100)
    wholes[names == "beach"] -= 0.35 * direction("beach")
    wholes[np.isin(names, ["cat", "dog"])] += 0.8 * direction("pet")
    found = sure(np.repeat(wholes, 5, axis=1), clicked(names, "cat", "dog", "beach"))[:, 2]
    assert found[names == "clutter"].mean() < 0.2
