import numpy as np
import pytest

from photosorter.learn.albums.baselines import logistic, means, means_weights
from tests.learn.clouds import clouds

LEARNERS = pytest.mark.parametrize("learner", [means, logistic])


def test_the_score_is_the_inner_product_with_the_difference_of_means_cut_midway():
    vectors = np.array([[120, 0], [100, 0], [10, 20], [60, 10], [61, 10]], np.int8)
    labels = np.array([0, 0, 1, -1, -1])
    assert means_weights(vectors, labels, 2)[0].tolist() == [[100, -20], [-100, 20]]
    assert means(vectors, labels, 2)[3:].tolist() == [[0, 0], [100, -100]]


@LEARNERS
@pytest.mark.parametrize("albums", [2, 5])
def test_a_few_answers_sort_clear_kinds(learner, albums):
    vectors, kinds = clouds([30] * albums)
    labels = np.where(np.arange(len(kinds)) % 10, -1, kinds)
    assert (learner(vectors, labels, albums).argmax(axis=1) == kinds).all()


@LEARNERS
def test_unlabelled_photos_teach_a_baseline_nothing(learner):
    vectors, _ = clouds([20, 20, 50])
    labels = np.repeat([0, 1, -1], [20, 20, 50])
    alone = learner(vectors[:40], labels[:40], 2)
    np.testing.assert_allclose(learner(vectors, labels, 2)[:40], alone, rtol=1e-4)


@LEARNERS
@pytest.mark.parametrize("taught", [[2], [0, 2]])
def test_an_album_without_examples_never_wins(learner, taught):
    vectors, kinds = clouds([10, 10, 10])
    scores = learner(vectors, np.where(np.isin(kinds, taught), kinds, -1), 3)
    assert set(scores.argmax(axis=1)) == set(taught)


def test_a_given_c_applies_to_the_vectors_as_they_are():
    counts, labels = np.array([[10], [20], [200], [300]], np.float16), np.array([0, 0, 1, 1])
    assert logistic(counts, labels, 2, 0.001).argmax(axis=1).tolist() == [0, 0, 1, 1]
    assert np.ptp(logistic(counts, labels, 2)[:, 0]) == 0
