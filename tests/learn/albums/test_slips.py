import numpy as np

from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.natures import Wish, natures_of
from photosorter.learn.albums.reference import shipped_reference
from photosorter.learn.albums.slips import slips
from photosorter.learn.albums.space import prepare
from tests.learn.albums.folders import clicked


def test_only_the_mistaken_answers_are_pointed_out(cartoons):
    vectors, names = cartoons
    space, answers = (
        prepare(vectors, shipped_reference()),
        clicked(names, "flower", "scene", clicks=10),
    )
    assert slips(space, answers, natures_of(space, answers, [Wish()] * 2)) == []
    scene, flower = (np.flatnonzero(names == kind)[20] for kind in ("scene", "flower"))
    answers[scene] = Answer.YES, Answer.IMPLIED_NO
    answers[flower] = Answer.NO
    found = slips(space, answers, natures_of(space, answers, [Wish()] * 2))
    assert set(found) == {(scene, 0), (flower, 0)}
