import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from photosorter.errors import PhotoSorterError
from photosorter.photos.finding.walk import EXPORT_MARKER
from tests.share.studio import MemoryLedger, album, members, opened, stamps, tree

ALL = {"zip": True, "gallery": True}


def test_a_plan_says_what_goes_and_writes_nothing(studio):
    planned = studio.plan(album(studio.photos("ab")), album([], name="Dogs", id=2))
    assert [(c.path, c.changed) for c in planned.copies] == [
        ("Cats/a.jpg", True),
        ("Cats/b.jpg", True),
    ]
    assert planned.estimated_bytes > 0
    assert not studio.out.parent.exists()
    assert not studio.ledger.rows
    assert studio.write(planned).written == 2
    assert os.listdir(studio.out) == ["Cats"]


@pytest.mark.parametrize("originals", [False, True])
def test_exporting_again_rewrites_nothing(studio, originals):
    cats = album(studio.photos("ab"))
    studio.export(cats, originals=originals, **ALL)
    before = stamps(studio.out)
    planned = studio.plan(cats, originals=originals, **ALL)
    assert not [copy for copy in planned.copies if copy.changed]
    assert planned.removals == planned.warnings == []
    studio.write(planned)
    assert stamps(studio.out) == before


def test_only_withdrawn_photos_leave(studio):
    a, b, c, d = studio.photos("abcd")
    studio.export(album([a, b, c]), **ALL)
    planned = studio.plan(album([a, d], [b]), **ALL)
    assert planned.removals == ["Cats/b.jpg"]
    assert [(kept.path, kept.packed) for kept in planned.kept] == [("Cats/c.jpg", True)]
    outcome = studio.write(planned)
    assert (outcome.written, outcome.removed) == (1, 1)
    zipped = members(studio.out / "Cats.zip")
    assert zipped == {n: data for n, data in tree(studio.out).items() if n != "Cats.zip"}
    assert len([name for name in zipped if "gallery/" in name]) == 3
    assert [s for s in "abcd" if f'"{s}.jpg"'.encode() in zipped["Cats/index.html"]] == list("acd")


def test_an_album_with_nothing_left_leaves_nothing(studio):
    photos = studio.photos("ab")
    studio.export(album(photos), **ALL)
    studio.export(album([], photos), **ALL)
    assert os.listdir(studio.out) == []
    assert not studio.ledger.rows


@pytest.mark.parametrize("numbered", [False, True])
def test_names_stay_as_photos_come_and_go(studio, numbered):
    first, second, third = studio.photos(["x/IMG", "y/img", "a/IMG"])
    planned = studio.plan(album([second, first]), numbered=numbered)
    assert planned.copies == studio.plan(album([first, second]), numbered=numbered).copies
    studio.write(planned)
    (studio.out / planned.copies[1].path).unlink()
    again = studio.plan(album([third, second], [first]), numbered=numbered)
    assert planned.copies[1] in again.copies
    assert studio.write(again).written == len(studio.files()) == 2


def test_a_new_size_or_crop_replaces_the_copy(studio):
    (a,) = studio.photos("a")
    studio.export(album([a]))
    studio.export(album([a]), size=48)
    assert opened(tree(studio.out)["Cats/a.jpg"]).size == (48, 36)
    studio.export(album([replace(a, crop=(0, 0, 0.25, 0.5))]), size=48)
    assert [opened(data).size for data in tree(studio.out).values()] == [(24, 36)]


def test_leaving_out_dates_and_names_reaches_earlier_copies_zips_and_pages(studio):
    a, b = studio.photos(["surprise party", "hospital"])
    studio.export(album([a, b]), **ALL)
    studio.export(album([a]), keep_date=False, numbered=True, **ALL)
    assert {"Cats/Photo 0001.jpg", "Cats/Photo 0002.jpg"} < studio.files()
    everything = repr(tree(studio.out))
    assert not [word for word in ("2019:", "July", "party", "hospital") if word in everything]


def test_a_zip_or_gallery_no_longer_asked_for_does_not_go_stale(studio):
    cats = album(studio.photos("a"))
    studio.export(cats, **ALL)
    planned = studio.plan(cats)
    assert sorted(planned.removals) == ["Cats.zip", "Cats/index.html"]
    studio.write(planned)
    assert sorted(os.listdir(studio.out / "Cats")) == [EXPORT_MARKER, "a.jpg"]
    assert studio.files() == {"Cats/a.jpg"}


def test_an_edited_copy_is_kept_sent_and_never_doubled(studio):
    a, b = studio.photos("ab")
    studio.export(album([a, b]))
    for name in "ab":
        (studio.out / f"Cats/{name}.jpg").write_bytes(b"edited")
    planned = studio.plan(album([a], [b]), size=50, **ALL)
    assert planned.removals == []
    assert "no longer belongs" in planned.warnings[1]
    studio.write(planned)
    studio.export(album([a], [b]), size=40, **ALL)
    assert tree(studio.out / "Cats") == {"a.jpg": b"edited", "b.jpg": b"edited"}
    assert members(studio.out / "Cats.zip") == {"Cats/a.jpg": b"edited"}


def test_an_edit_that_tells_too_much_is_pointed_out_and_kept_from_the_zip(studio):
    cats = album(studio.photos("ab"))
    studio.export(cats)
    with (studio.out / "Cats/a.jpg").open("ab") as file:
        file.write(b"edited")
    planned = studio.plan(cats, zip=True, keep_date=False)
    assert "may hold the location, date or name" in planned.warnings[0]
    studio.write(planned)
    assert list(members(studio.out / "Cats.zip")) == ["Cats/b.jpg"]


def test_an_edit_that_keeps_size_and_time_is_not_lost(studio):
    a, b = studio.photos("ab")
    studio.export(album([a, b]))
    for path in (studio.out / "Cats").glob("*.jpg"):
        status = path.stat()
        path.write_bytes(bytes(status.st_size))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    edited = tree(studio.out)
    assert len(studio.export(album([a], [b]), size=50).failed) == 1
    assert studio.export(album([a], [b]), size=50).failed == []
    assert tree(studio.out) == edited


def test_a_file_that_arrives_after_the_plan_is_not_overwritten(studio):
    a, b = studio.photos("ab")
    studio.export(album([a]))
    planned = studio.plan(album([a, b]))
    (studio.out / "Cats/b.jpg").write_bytes(b"mine")
    outcome = studio.write(planned)
    assert (outcome.written, outcome.failed[0][0]) == (0, b.source)
    studio.export(album([a, b]))
    assert tree(studio.out)["Cats/b.jpg"] == b"mine"
    assert "Cats/b (2).jpg" in studio.files()


@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
def test_files_and_links_in_the_way_are_left_and_never_followed(studio):
    a, b = studio.photos("ab")
    studio.export(album([a]))
    originals = tree(studio.source)
    (studio.out / "Cats/a.jpg").unlink()
    links = {"Cats/a.jpg": a.source, "Cats/b.jpg": "gone", "Cats/gallery": studio.source}
    for name, target in (links | {"Dogs": studio.source}).items():
        (studio.out / name).symlink_to(target)
    for name in ("Cats.zip", "Cats/index.html"):
        (studio.out / name).write_bytes(b"mine")
    for _ in range(2):
        outcome = studio.export(album([a, b]), album([a], name="Dogs", id=2), **ALL)
    assert "Cats (2).zip" in outcome.warnings[0]
    assert tree(studio.source) == originals
    assert (studio.out / "Cats.zip").read_bytes() == b"mine"
    assert (studio.out / "Cats/index.html").read_bytes() == b"mine"
    assert sorted(name[:16] for name in members(studio.out / "Cats (2).zip")) == [
        *("Cats/a (2).jpg", "Cats/b (2).jpg", "Cats/gallery (2)", "Cats/gallery (2)"),
        "Cats/index.html",
    ]
    assert "Dogs (2)/a.jpg" in studio.files()


def test_a_renamed_album_takes_its_folder_and_zip_along(studio):
    photos = studio.photos("a")
    studio.export(album(photos), zip=True)
    studio.export(album(photos, name="Kittens"), zip=True)
    assert studio.files() == {"Kittens/a.jpg", "Kittens.zip"}
    assert b"Cats" not in tree(studio.out)["Kittens.zip"]


def test_albums_whose_names_collide_keep_their_own_folders(studio):
    a, b = studio.photos("ab")
    first, second = album([a], name="../a:b"), album([b], name="../A?B", id=2)
    studio.export(second)
    studio.export(first, second)
    assert studio.files() == {"_A_B/b.jpg", "_a_b (2)/a.jpg"}
    assert studio.export(second, first).written == 0


def test_a_moved_and_renamed_export_is_still_updated(studio, tmp_path):
    a, b = studio.photos("ab")
    studio.export(album([a, b]))
    elsewhere = tmp_path / "stick"
    shutil.copytree(studio.out / "Cats", elsewhere / "For Anna", copy_function=shutil.copyfile)
    studio.out = elsewhere
    outcome = studio.export(album([a], [b]))
    assert (outcome.written, studio.files()) == (0, {"For Anna/a.jpg"})


def test_an_export_with_no_record_is_left_whole(studio):
    a, b = studio.photos("ab")
    studio.export(album([a, b]))
    studio.ledger = MemoryLedger()
    assert "no record" in studio.plan(album([a])).warnings[0]
    for _ in range(2):
        studio.export(album([a], [b]))
    assert studio.files() == {"Cats/a.jpg", "Cats/b.jpg", "Cats (2)/a.jpg"}


def test_exporting_into_the_photo_folder_marks_only_our_own_folders(studio):
    photos = studio.photos(["Cats/a", "b"])
    studio.out = studio.source
    studio.export(album(photos), album(photos, name="Dogs", id=2))
    markers = {path.parent.name: path.read_text() for path in studio.out.rglob(EXPORT_MARKER)}
    assert set(markers) == {"Cats (2)", "Dogs"}
    assert markers["Cats (2)"] != markers["Dogs"]
    assert os.listdir(studio.source / "Cats") == ["a.jpg"]


def test_an_export_being_read_as_photos_is_not_changed(studio):
    (a,) = studio.photos("a")
    studio.export(album([a]), originals=True)
    copy = studio.out / "Cats originals/a.jpg"
    studio.export(album([replace(a, source=str(copy))]), originals=True, numbered=True)
    assert copy.read_bytes() == Path(a.source).read_bytes()


def test_one_album_cannot_be_exported_into_another(studio):
    cats = album(studio.photos("a"))
    studio.export(cats)
    studio.out /= "Cats/more"
    with pytest.raises(PhotoSorterError, match="exported album"):
        studio.plan(cats)


def test_each_batch_has_its_own_folder_and_removes_nothing(studio):
    a, b, c = studio.photos("abc")
    studio.export(album([a]))
    studio.export(album([b], [a]), batch="2027-01-02")
    studio.export(album([c], [a, b]), batch="2027-01-02")
    studio.export(album([], [a, b, c]), batch="2027-01-02")
    studio.export(album([a], [b, c]))
    assert studio.files() == {"Cats/a.jpg", "Cats 2027-01-02/b.jpg", "Cats 2027-01-02 (2)/c.jpg"}
