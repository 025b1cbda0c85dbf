"""Methods without built-in knowledge, on drawn vectors."""

import numpy as np
import pytest

from photosorter.learn.albums.answers import Answer, Verdict
from photosorter.learn.albums.space import prepare
from tests.learn.albums.folders import clicked, f1, folder, guessed, sure, with_bursts


def assert_sorted(space, names, answers, albums, least=0.85):
    for column, album in zip(sure(space, answers).T, albums, strict=True):
        assert f1(column, names == album) >= least, album


@pytest.mark.parametrize(
    ("counts", "albums", "clicks"),
    [
        ({"cat": 150, "dog": 80, "clutter": 400}, ("cat", "dog"), 5),
        ({"cat": 600, "dog": 30, "clutter": 100}, ("cat", "dog"), 5),
        ({"cat": 150, "dog": 150, "clutter": 200}, ("cat",), 5),
        ({"cat": 6, "dog": 6}, ("cat", "dog"), 4),
        ({"cat": 3000, "dog_rex": 20, "clutter": 5000}, ("cat", "dog_rex"), 5),
    ],
    ids=["mostly neither", "uneven", "one album", "twelve photos", "large"],
)
def test_a_few_clicks_sort_the_folder(counts, albums, clicks):
    vectors, names = folder(**counts)
    assert_sorted(prepare(vectors), names, clicked(names, *albums, clicks=clicks), albums)


def test_twenty_albums():
    albums = [f"kind{n}" for n in range(20)]
    vectors, names = folder(clutter=100, **dict.fromkeys(albums, 25))
    truth = names[:, None] == np.array(albums)
    assert f1(sure(prepare(vectors), clicked(names, *albums)), truth) > 0.85


def test_one_click_an_album_finds_the_top_album():
    vectors, names = folder(cat=200, dog=200)
    scores = guessed(prepare(vectors), clicked(names, "cat", "dog", clicks=1)).scores
    assert np.mean(scores.argmax(axis=1) == (names == "dog")) > 0.98


def test_bursts_do_not_pass_for_albums():
    space, names = with_bursts(*folder(cat=100, dog=60, clutter=150), frames=6)
    assert_sorted(space, names, clicked(names, "cat", "dog"), ("cat", "dog"))


def test_a_burst_follows_the_answer_to_one_frame():
    space, names = with_bursts(*folder(cat=100, clutter=100), frames=4)
    answers, refused = clicked(names, "cat"), np.flatnonzero(names == "cat")[20]
    answers[refused] = Answer.NO
    assert not sure(space, answers)[space.shots == refused].any()


def test_examples_from_elsewhere_claim_nothing_in_a_folder_without_their_kind():
    vectors, names = folder(cat=150, dog=5, clutter=300)
    cats, dogs = sure(prepare(vectors), clicked(names, "cat", "dog")).T
    assert f1(cats, names == "cat") > 0.9
    assert dogs[names != "dog"].sum() <= 2


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("clicks", [5, 20, 150])
def test_features_that_see_nothing_are_not_sure(seed, clicks):
    vectors, _ = folder(seed, clutter=600)
    answers = clicked(np.resize(["cat", "dog"], 600), "cat", "dog", clicks=clicks)
    verdicts = guessed(prepare(vectors), answers).verdicts()[~answers.any(axis=1)]
    assert np.mean(verdicts == Verdict.IN) < 0.03
    assert np.mean(verdicts == Verdict.UNSURE) > 0.5


def test_thousands_of_answers():
    vectors, names = folder(cat=2000, dog=2000, clutter=500)
    answers = clicked(names, "cat", "dog", clicks=1500)
    assert_sorted(prepare(vectors), names, answers, ("cat", "dog"), 0.97)


def test_an_album_without_examples_is_empty():
    vectors, names = folder(cat=30, clutter=30)
    verdicts = guessed(prepare(vectors), clicked(names, "cat", "dog")).verdicts()
    assert (verdicts[:, 1] == Verdict.OUT).all()
