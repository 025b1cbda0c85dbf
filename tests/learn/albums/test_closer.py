import numpy as np

from photosorter.learn.albums.answers import Answer, Verdict
from photosorter.learn.albums.closer import SHARE
from photosorter.learn.albums.guess import guess
from photosorter.learn.albums.slips import slips
from photosorter.learn.albums.space import prepare
from tests.learn.albums.folders import clicked, direction, folder


def spied(see):
    """A closer that answers with `see`, and the list of the looks that it was asked for."""
    asked = []

    def closer(looks):
        asked.extend(looks)
        return {look: see(look) for look in looks}

    return closer, asked


def test_looks_that_cannot_be_had_change_nothing():
    vectors, names = folder(cat=100, dog_rex=20, clutter=200)
    space, answers = prepare(vectors), clicked(names, "cat", "dog_rex")
    blind = guess(space, answers, closer=lambda looks: {})
    assert np.array_equal(blind.scores, guess(space, answers).scores)


def test_a_broad_album_looks_at_few_photos_and_believes_what_it_sees():
    vectors, names = folder(cat=100, clutter=200)
    space, answers = prepare(vectors), clicked(names, "cat")
    closer, asked = spied(lambda at: vectors[at.row] if answers[at.row] else direction("cat")[None])
    change = (guess(space, answers, closer=closer).scores - guess(space, answers).scores)[:, 0]
    unanswered = [look.row for look in asked if not answers[look.row]]
    assert 0 < len(unanswered) <= SHARE * len(names)
    assert (change[unanswered] > 0.01).all()
    assert np.abs(np.delete(change, unanswered)).max() < 0.01


def test_a_fine_album_looks_at_its_own_kind_and_learns_from_the_second_look():
    vectors, names = folder(dog_rex=20, dog_max=20, clutter=400)
    blurred = vectors.copy()
    blurred[names == "dog_max"] += 0.7 * (direction("dog_rex") - direction("dog_max"))
    space, answers = prepare(blurred), clicked(names, "dog_rex")
    closer, asked = spied(lambda look: vectors[look.row])
    first, second = (
        guess(space, answers, closer=each).verdicts()[:, 0] == Verdict.IN for each in (None, closer)
    )
    assert set(np.flatnonzero(names != "clutter")) <= {look.row for look in asked}
    assert len(asked) <= SHARE * len(names)
    assert first[names == "dog_max"].mean() > 0.5 > second[names == "dog_max"].mean()
    assert second[names == "dog_rex"].mean() > 0.9


def test_a_pet_seen_only_in_one_region_is_found_by_zooming_in_on_that_region():
    wholes, names = folder(cat=100, clutter=300)
    wholes[names == "cat"] += 0.3 * direction("cat")
    vectors = np.repeat(wholes, 5, axis=1)
    hidden = np.flatnonzero(names == "clutter")[:6]
    vectors[hidden, 3] += 0.6 * direction("cat")
    space, answers = prepare(vectors), clicked(names, "cat")
    a_cat = vectors[names == "cat"].mean(axis=0)
    closer, asked = spied(
        lambda at: a_cat if at.row in hidden and at.part == 3 else vectors[at.row]
    )
    assert (guess(space, answers).verdicts()[hidden] != Verdict.IN).all()
    assert (guess(space, answers, closer=closer).verdicts()[hidden] == Verdict.IN).all()
    assert {look.row for look in asked if look.part} == set(hidden)

    answers[hidden] = Answer.YES
    assert slips(space, answers)
    assert slips(space, answers, closer) == []
