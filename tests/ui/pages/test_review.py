from pathlib import Path


def asked(owner):
    return Path(owner.session.table.paths[owner.review.canvas.row])


def test_one_key_answers_and_moves_on(owner):
    owner.go("To review")
    for key, expected in (("1", ["Cats"]), ("B", ["Cats", "Dogs"]), ("0", ["None"]), ("Right", [])):
        photo = asked(owner)
        owner.key(key)
        assert owner.answers(photo) == expected
        assert asked(owner) != photo


def test_back_corrects_an_answer_and_then_goes_on_where_it_was(owner):
    owner.key("R")
    first = asked(owner)
    owner.press("Cats", owner.review)
    second = asked(owner)
    owner.press("Back", owner.review)
    assert asked(owner) == first
    owner.key("2")
    assert (owner.answers(first), asked(owner)) == (["Dogs"], second)


def test_several_of_many_albums_can_be_named(owner):
    owner.press("New album")
    owner.type_name("Garden")
    owner.go("To review")
    photo = asked(owner)
    for key in ("B", "1", "3", "B"):
        owner.key(key)
    assert owner.session.table.marks(owner.row(photo)).yes == {1, 3}


def test_it_says_when_answers_stop_changing_the_albums_and_when_none_are_left(taught, cats, dogs):
    taught.go("To review")
    said = []
    while taught.review.canvas.row is not None:
        photo = asked(taught)
        taught.key("1" if photo in cats else "2" if photo in dogs else "0")
        said.append("stopped changing" in taught.review.status.text())
    assert (said[0], said[-1]) == (False, True)
    assert taught.review.canvas.placeholder == "There is nothing left to ask."
