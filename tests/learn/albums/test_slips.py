from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.slips import slips
from photosorter.learn.albums.space import prepare
from tests.learn.albums.folders import clicked, direction, folder


def test_only_the_mistaken_answers_are_pointed_out():
    vectors, names = folder(cat=150, dog=150, clutter=150)
    space, answers = prepare(vectors), clicked(names, "cat", "dog", clicks=10)
    assert slips(space, answers) == []
    dog, cat = ((vectors[:, 0] @ direction(kind)).argmax() for kind in ("dog", "cat"))
    answers[dog] = Answer.YES, Answer.IMPLIED_NO
    answers[cat] = Answer.NO
    assert set(slips(space, answers)) == {(dog, 0), (cat, 0)}
