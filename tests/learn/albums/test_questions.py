import numpy as np

from photosorter.learn.albums.guess import Guesses, scores_of
from photosorter.learn.albums.natures import Nature, Scope, Wish, natures_of
from photosorter.learn.albums.questions import questions
from photosorter.learn.albums.space import Space, prepare
from photosorter.learn.vectors import unit
from tests.learn.albums.folders import clicked, direction, folder, guessed, with_bursts


def ask(vectors, answers, count, allowed=True):
    space = vectors if isinstance(vectors, Space) else prepare(vectors)
    natures = natures_of(space, answers, [Wish()] * answers.shape[1])
    return questions(
        space, answers, natures, guessed(space, answers), count, ~answers.any(axis=1) & allowed
    )


def test_the_first_questions_find_a_rare_pet():
    vectors, names = folder(cat=500, beach=200, dog_rex=20, clutter=200)
    assert {"cat", "beach", "dog_rex"} <= set(names[ask(vectors, np.zeros((920, 2), np.int8), 10)])


def test_doubtful_photos_of_every_album_come_first():
    vectors, names = folder(cat=150, dog=150, clutter=200)
    blurred = {
        kind: np.flatnonzero(names == "clutter")[n::20] for n, kind in enumerate(["cat", "dog"])
    }
    for kind, rows in blurred.items():
        vectors[rows] += 0.35 * direction(kind)
    asked = set(ask(vectors, clicked(names, "cat", "dog"), 10))
    assert all(asked & set(rows) for rows in blurred.values())


def test_no_burst_is_asked_about_twice():
    space, names = with_bursts(*folder(cat=15, clutter=15), frames=5)
    answers, shots = clicked(names, "cat"), space.shots
    asked = shots[ask(space, answers, 100)]
    assert sorted(asked) == sorted(set(shots) - set(shots[answers.any(axis=1)]))


def test_only_allowed_photos_are_asked_about():
    vectors, names = folder(cat=50, clutter=50)
    assert sorted(ask(vectors, clicked(names, "cat"), 9, np.arange(100) >= 97)) == [97, 98, 99]


def test_a_crowd_of_sure_look_alikes_among_things_goes_before_lone_doubts():
    chance = np.random.default_rng(0)
    points = unit(chance.normal(size=(100, 256)))
    points[:15] = unit(points[0] + 0.4 * points[1:16])
    space = Space(points, np.zeros((100, 0, 96), np.int8), np.zeros((100, 0)), np.arange(100), None)
    odds, answers = np.full((100, 1), -9, np.float32), np.zeros((100, 1), np.int8)
    odds[:15], odds[20:25], answers[99] = 2.8, 0.6, 1
    guesses, free = Guesses(scores_of(odds)), ~answers.any(axis=1)
    first, second = questions(space, answers, [Nature(Scope.THING)], guesses, 2, free)
    assert first < 15 and second in range(20, 25)
    assert questions(space, answers, [Nature(Scope.DESCRIBED)], guesses, 1, free)[0] >= 20
