import numpy as np

from photosorter.knowledge import Head
from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.guess import guess
from photosorter.learn.albums.natures import Wish, natures_of
from photosorter.learn.albums.reference import shipped_reference
from photosorter.learn.albums.slips import slips
from photosorter.learn.albums.space import prepare
from tests.learn.albums.folders import clicked


def found(space, answers, wishes):
    return slips(guess(space, answers, natures_of(space, answers, wishes)), answers)


def test_only_the_mistaken_answers_are_pointed_out(cartoons):
    vectors, names = cartoons
    space, wishes = prepare(vectors, shipped_reference()), [Wish(Head.CATS), Wish()]
    answers = clicked(names, "cat", "flower", clicks=10)
    assert found(space, answers, wishes) == []
    dog, flower = (np.flatnonzero(names == kind)[20] for kind in ("dog", "flower"))
    answers[dog] = Answer.YES, Answer.IMPLIED_NO
    answers[flower] = Answer.NO
    assert set(found(space, answers, wishes)) == {(dog, 0), (flower, 1)}
