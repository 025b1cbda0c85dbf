"""Drives that ignore case or decompose accents, and files that another program holds.

On Windows these are the real thing. Elsewhere, the system's calls are made to act like it.
"""

import os
import unicodedata

import pytest

from photosorter.errors import PhotoSorterError
from tests.holding import hold
from tests.share.studio import album, members, stamps


def spell_like(monkeypatch, same, listed):
    """Names with equal `same` are one file, and a listing shows each name as `listed` does."""
    listdir = os.listdir

    def stored(path):
        if isinstance(path, int) or not os.path.isabs(path):
            return path
        parent, name = os.path.split(os.fspath(path))
        if not name:
            return path
        parent = stored(parent)
        try:
            found = [each for each in listdir(parent) if same(each) == same(name)]
        except OSError:
            found = []
        return os.path.join(parent, *found[:1] or [name])

    def reaching(call):
        return lambda path, **keywords: call(stored(path), **keywords)

    for name in ("stat", "lstat", "unlink"):
        monkeypatch.setattr(os, name, reaching(getattr(os, name)))
    monkeypatch.setattr(os, "listdir", lambda path: [*map(listed, listdir(stored(path)))])


def test_an_album_renamed_only_in_case_keeps_its_zip_and_book(studio, monkeypatch):
    photos = studio.photos("ab")
    if os.name != "nt":
        spell_like(monkeypatch, str.casefold, str)
    studio.export(album(photos, name="cats"), zip=True, book=True)
    assert studio.export(album(photos, name="Cats"), zip=True, book=True).warnings == []
    assert set(os.listdir(studio.out)) == {"Cats", "Cats.pdf", "Cats.zip"}
    assert set(members(studio.out / "Cats.zip")) == {"Cats/a.jpg", "Cats/b.jpg"}


def test_a_drive_that_lists_accents_apart_changes_nothing(studio, monkeypatch):
    def decomposed(name):
        return unicodedata.normalize("NFD", name)

    kittens = album(studio.photos(["Bärli"]), name="Kätzchen")
    with monkeypatch.context() as patch:
        spell_like(patch, decomposed, decomposed)
        studio.export(kittens, zip=True)
    before = stamps(studio.out)
    with monkeypatch.context() as patch:
        spell_like(patch, decomposed, decomposed)
        planned = studio.plan(kittens, zip=True)
        assert planned.warnings + studio.write(planned).warnings == []
    assert stamps(studio.out) == before


@pytest.mark.parametrize("name", ["Cats/a.jpg", "Cats/b.jpg", "Cats.zip"])
def test_a_file_that_is_held_for_a_moment_is_waited_for(studio, monkeypatch, name):
    a, b = studio.photos("ab")
    studio.export(album([a, b]), zip=True)
    studio.bar(a)
    with hold(studio.out / name, monkeypatch, tries=2):
        assert studio.export(album([b]), zip=True, size=50).written == 1
    assert studio.files() == {"Cats/b.jpg", "Cats.zip"}
    assert set(members(studio.out / "Cats.zip")) == {"Cats/b.jpg"}


@pytest.mark.parametrize("updated", [0, 1, 2])
def test_a_file_that_stays_held_keeps_no_other_barred_copy(studio, monkeypatch, updated):
    a, b, c = studio.photos("abc")
    studio.export(album([a, b, c]), album([a, c], name="Dogs", id=2), zip=True)
    studio.bar(a, b)
    albums = [album([c]), album([c], name="Dogs", id=2)][:updated]
    with (
        hold(studio.out / "Cats/a.jpg", monkeypatch),
        pytest.raises(PhotoSorterError, match=r"a\.jpg"),
    ):
        studio.export(*albums, zip=True)
    assert studio.files() == {"Cats/a.jpg", "Cats/c.jpg", "Dogs/c.jpg", "Dogs.zip"}
    assert set(members(studio.out / "Dogs.zip")) == {"Dogs/c.jpg"}
    studio.export(*albums, zip=True)
    assert "Cats/a.jpg" not in studio.files()
