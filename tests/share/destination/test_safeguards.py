"""A folder holds what was shown, no barred photo stays anywhere, and no last copy is lost."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from photosorter.errors import Cancelled
from tests.share.studio import CAMERA, album, item_of, members, stamps, tree

ALL = {"zip": True, "gallery": True, "book": True}
EXACT = "Cats originals"


def as_version_0_1_left_it(studio, folder, name="Cats"):
    """Its labels said nothing of originals, and such folders had the album's own name."""
    (studio.out / folder).rename(studio.out / name)
    for key, entry in studio.ledger.rows.items():
        if entry.recipe.startswith("{"):
            label = json.dumps({"album": "Cats", "batch": None, "finished": True})
            studio.ledger.rows[key] = replace(entry, recipe=label)


def test_a_selection_has_a_folder_of_its_own_and_never_takes_over_another(studio):
    a, b, c = studio.photos("abc")
    studio.export(album([a, b, c]))
    for items in ([a], [a, b], [c], [a, b]):
        planned = studio.plan(album(items), selection="best 2", zip=True)
        studio.write(planned)
        shown = {copy.path for copy in planned.copies}
        folder = planned.albums[0].name
        assert shown == {name for name in studio.files() if name.startswith(f"{folder}/")}
        assert shown == set(members(studio.out / f"{folder}.zip"))
    assert sorted(p.name for p in studio.out.glob("*/")) == [
        "Cats",
        "Cats best 2",
        "Cats best 2 (2)",
    ]
    assert len(tree(studio.out / "Cats")) == 3


def test_a_plan_lists_each_change_with_its_reason(studio):
    a, b, c, d = studio.photos("abcd")
    studio.export(album([a, b, c]), gallery=True)
    changes = studio.plan(album([a, replace(b, turn=1), d], [c]), zip=True).changes
    assert {(each.action, each.path): each.reason[:19] for each in changes} == {
        ("write", "Cats/b.jpg"): "its size, crop, nam",
        ("write", "Cats/d.jpg"): "not in the folder y",
        ("remove", "Cats/c.jpg"): "withdrawn",
        ("remove", "Cats/index.html"): "no longer asked for",
        ("write", "Cats.zip"): "the ZIP, in numbere",
    }


@pytest.mark.parametrize("old", [False, True])
def test_safe_copies_never_join_or_replace_exact_ones(studio, old):
    a, b = studio.photos("ab")
    studio.export(album([a, b]), originals=True)
    if old:
        as_version_0_1_left_it(studio, EXACT)
    os.remove(a.source)
    before = stamps(studio.out)
    planned = studio.plan(album([b]), zip=True)
    studio.write(planned)
    assert before.items() <= stamps(studio.out).items()
    assert [copy.path for copy in planned.copies] == ["Cats (2)/b.jpg" if old else "Cats/b.jpg"]
    assert bool(planned.warnings) == old
    assert CAMERA not in next(studio.out.glob("*.zip")).read_bytes()
    assert studio.export(album([b]), originals=True).written == 0


def test_an_exact_copy_is_withdrawn_only_while_its_original_is_at_hand(studio):
    a, b, c, d = studio.photos("abcd")
    studio.export(album([a, b, c, d]), originals=True)
    os.remove(a.source)
    Path(b.source).write_bytes(b"another photo, on the reused card")
    os.remove(c.source)
    os.link(studio.out / EXACT / "c.jpg", c.source)  # a second name keeps the bytes
    planned = studio.plan(album([d], [a, b, c]), originals=True, zip=True)
    assert [(kept.path[-5:], kept.packed) for kept in planned.kept] == [
        ("a.jpg", False),
        ("b.jpg", False),
    ]
    studio.write(planned)
    assert set(tree(studio.out / EXACT)) == {"a.jpg", "b.jpg", "d.jpg"}
    assert list(members(studio.out / f"{EXACT}.zip")) == [f"{EXACT}/d.jpg"]


@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
def test_a_link_to_the_copy_is_not_its_original(studio):
    (a,) = studio.photos("a")
    studio.export(album([a]), originals=True)
    os.remove(a.source)
    os.symlink(studio.out / EXACT / "a.jpg", a.source)
    assert studio.plan(album([], [a]), originals=True).removals == []


def test_an_edit_in_place_does_not_replace_the_exact_copy_of_the_earlier_version(studio):
    (a,) = studio.photos("a")
    first = Path(a.source).read_bytes()
    studio.export(album([a]), originals=True)
    edit = item_of(Path(studio.photo("a.jpg").source), a.photo)
    for _ in range(2):
        studio.export(album([edit]), originals=True, zip=True)
    second = Path(a.source).read_bytes()
    assert tree(studio.out / EXACT) == {"a.jpg": first, "a (2).jpg": second}
    assert list(members(studio.out / f"{EXACT}.zip").values()) == [second]


def test_a_zip_that_holds_a_last_copy_is_not_remade_or_removed(studio):
    a, b = studio.photos("ab")
    studio.export(album([a, b]), originals=True, zip=True)
    os.remove(a.source)
    os.remove(studio.out / EXACT / "a.jpg")
    studio.export(album([b]), originals=True)
    assert f"{EXACT}/a.jpg" in members(studio.out / f"{EXACT}.zip")
    studio.bar(b)
    studio.export()
    assert f"{EXACT}/a.jpg" in members(studio.refuge / f"{EXACT}.zip")
    assert studio.files() == set()


@pytest.mark.parametrize(
    "kind", [{}, {"batch": "2027-01-02"}, {"selection": "best 2"}, {"friend": "Gran"}]
)
def test_a_barred_photo_leaves_every_other_folder_zip_page_and_book(studio, tmp_path, kind):
    secret, other = studio.photos(["secret", "other"])
    studio.export(album([secret, other]), **ALL, **kind)
    studio.bar(secret)
    planned = studio.plan(album([other], name="Dogs", id=2))
    assert [path[-10:] for path in planned.removals] == ["secret.jpg"]
    studio.write(planned)
    purged, studio.out = tree(studio.out), tmp_path / "never had it"
    studio.export(album([other]), **ALL, **kind)
    studio.export(album([other], name="Dogs", id=2))
    assert purged.keys() == studio.files()
    assert all(purged[n] == data for n, data in tree(studio.out).items() if n[-4:] != ".zip")
    assert b"secret" not in b"".join(purged.values())


def test_a_barred_photo_leaves_a_zip_whose_copy_or_folder_was_deleted(studio):
    secret, other = studio.photos(["secret", "other"])
    studio.export(album([secret, other]), album([secret, other], name="Dogs", id=2), zip=True)
    os.remove(studio.out / "Cats/secret.jpg")
    shutil.rmtree(studio.out / "Dogs")
    studio.bar(secret)
    assert "Dogs.zip" in studio.export().warnings[0]
    assert studio.files() == {"Cats/other.jpg", "Cats.zip"}
    assert list(members(studio.out / "Cats.zip")) == ["Cats/other.jpg"]
    assert os.listdir(studio.refuge) == ["Dogs.zip"]


def test_a_barred_photo_leaves_a_duplicate_of_its_folder(studio):
    secret, other = studio.photos(["secret", "other"])
    studio.export(album([secret, other]))
    shutil.copytree(studio.out / "Cats", studio.out / "Cats copy")
    studio.bar(secret)
    studio.export(album([other]))
    assert studio.files() == {"Cats/other.jpg", "Cats copy/other.jpg"}


def test_a_barred_file_that_cannot_be_made_again_is_set_aside(studio):
    last, edited, plain = studio.photos("abc")
    studio.export(album([last, edited, plain]), originals=True)
    only = Path(last.source).read_bytes()
    os.remove(last.source)
    (studio.out / EXACT / "b.jpg").write_bytes(b"edited")
    studio.bar(last, edited, plain)
    assert len(studio.export().warnings) == 2
    assert os.listdir(studio.out) == []
    assert tree(studio.refuge) == {"a.jpg": only, "b.jpg": b"edited"}


@pytest.mark.parametrize("stopped", [False, True])
@pytest.mark.parametrize("moment", range(0, 9, 2))
def test_a_mark_saved_during_an_export_counts(studio, moment, stopped):
    secret, other = studio.photos(["secret", "other"])
    studio.export(album([secret, other], name="Dogs", id=2), zip=True)

    def progress(done, total):
        if done == moment:
            studio.bar(secret)
            if stopped:
                raise Cancelled

    planned = studio.plan(album([secret, other]), **ALL)
    if stopped:
        with pytest.raises(Cancelled):
            studio.write(planned, progress)
    else:
        assert studio.write(planned, progress).failed == [(secret.source, "barred")]
        assert "Cats/other.jpg" in members(studio.out / "Cats.zip")
    assert "secret" not in repr(tree(studio.out))


def test_an_export_that_is_stopped_at_once_still_takes_barred_copies_out(studio):
    a, b = studio.photos("ab")
    studio.export(album([a, b]))
    studio.bar(a)

    def stop(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        studio.write(studio.plan(album([b])), stop)
    assert studio.files() == {"Cats/b.jpg"}


def test_a_zip_that_outlived_its_folder_is_not_passed_off_as_the_new_ones(studio):
    a, b = studio.photos("ab")
    studio.export(album([a, b]), zip=True)
    shutil.rmtree(studio.out / "Cats")
    assert studio.plan(album([a])).warnings == [
        "Cats.zip is not this export's, and may hold other photos"
    ]
