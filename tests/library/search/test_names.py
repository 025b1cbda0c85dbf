import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photosorter.library.core import Library
from photosorter.library.search import names
from photosorter.library.search.names import only_a_name, patterns, spelt_out
from tests.library.owner import save


def fits(text, name):
    wanted = patterns(text)
    return bool(wanted) and all(each.search(f" {spelt_out(name)} ") for each in wanted)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("cats", "my-cat.jpg"),
        ("a puppy", "Puppies/1.jpg"),
        ("beaches", "BeachDay2.jpg"),
        ("bus", "buses.png"),
        ("cafe zurich", "Zu\u0308rich/CAFÉ.jpg"),
        ("img 42", "IMG_0042.JPG"),
        ("IMG_0042.jpg", "img0042.JPG"),
        ("2024", "PXL_20240131_1.jpg"),
        ("Mum's birthday", "birthday/mum.jpg"),
        ("東京", "2019東京旅行/a.jpg"),
        ("Москва", "москва/a.jpg"),
        ("the", "The The.jpg"),
    ],
)
def test_a_name_matches_however_it_is_spelt(text, name):
    assert fits(text, name)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("cat", "Vacation/Catalonia.jpg"),
        ("car", "cares.jpg"),
        ("42", "IMG_4213.jpg"),
        ("dog beach", "dog.jpg"),
        (".*", "anything.jpg"),
    ],
)
def test_part_of_a_word_or_of_the_words_is_no_match(text, name):
    assert not fits(text, name)


def test_a_file_s_name_is_not_taken_for_a_description():
    assert all(map(only_a_name, ["IMG_42", "dsc 7", "rex.jpeg", "P1020304", "2024-01"]))
    assert not any(map(only_a_name, ["2 dogs", "Boeing 747", "St. Paul's", "80th birthday"]))


@given(st.text(st.characters(exclude_characters="\0"), max_size=30))
def test_any_name_finds_itself(name):
    assert fits(name, name) or not spelt_out(name).split()


def test_words_may_come_from_a_folder_an_album_and_any_copy(tmp_path, monkeypatch):
    monkeypatch.setattr(names, "AT_ONCE", 2)
    root = tmp_path / "Secret" / "Pictures"
    rex = save(root / "Wales" / "one.jpg", "dog", 1)
    other, _ = save(root / "Wales" / "two.jpg", "scene", 2), save(root / "three.jpg", "dog", 3)
    save(root / "zz" / "copy.jpg", "scene", 2)
    with Library(root, features="pixels") as library:

        def found(text):
            sorting = library.sorting()
            matches = library.finder.find(text, sorting, library.folders, pictures=False)
            rows = (matches.matches(len(sorting.shown)) & sorting.shown).nonzero()[0]
            return {library.table.digests[row] for row in rows}

        def photos(*paths):
            return {library.table.digests[library.row(path)] for path in paths}

        library.scan()
        library.editor.add_album("Rex", [library.row(rex)])
        assert found("wales") == photos(rex, other)
        assert found("rex in wales") == photos(rex)
        assert found("copy") == photos(other)
        assert found("secret") == found("pictures") == set()
        os.rename(other, renamed := root / "Wales" / "harbour.jpg")
        library.scan()
        assert found("harbour") == photos(renamed) and found("two") == set()
