"""Answers stay with their pictures, whatever happens to the files."""

import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from photosorter.library.core import Library
from photosorter.library.identity.fingerprints import fingerprint, halves
from photosorter.library.runtime import configuration
from tests.drawn import draw
from tests.library.owner import answered, private, retag, rows, run, save

NOON = "2020:05:01 12:00:00"
scanned_or_not = pytest.mark.parametrize("scanned", [True, False], ids=["scanned", "unscanned"])


@pytest.fixture
def cat(tmp_path):
    save(tmp_path / "photos/other.jpg", "scene")
    return save(tmp_path / "photos/a.jpg")


def label(photo, scanned, *how):
    if scanned:
        run("scan", photo.parent)
    run("label", photo, *how)


def test_identical_files_are_one_photo(cat, tmp_path):
    shutil.copy(cat, cat.with_name("b.jpg"))
    run("label", cat, "--album", "Cats")
    assert run("scan", cat.parent)["photos"] == 2
    assert answered(cat.parent) == {"a.jpg": ["Cats"], "b.jpg": ["Cats"]}
    assert len(run("export", cat.parent, tmp_path / "out", "--only", cat)["files"]) == 1


@scanned_or_not
@pytest.mark.parametrize("change", ["rename", "retag", "rename retag", "retag move lose-cache"])
def test_answers_follow_a_file(cat, scanned, change):
    label(cat, scanned, "--album", "Cats")
    folder = cat.parent
    if "retag" in change:
        retag(cat)
    if "rename" in change:
        cat = cat.rename(cat.with_name("renamed.jpg"))
    if "move" in change:
        folder = folder.rename(folder.with_name("moved"))
    if "lose-cache" in change:
        shutil.rmtree(configuration.cache_folder())
    assert answered(folder) == {cat.name: ["Cats"]}


@scanned_or_not
@pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")
@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif"])
def test_never_share_covers_exiftools_rewrite_and_its_backup(tmp_path, scanned, suffix):
    photo = save(tmp_path / f"photos/a{suffix}")
    label(photo, scanned, "--never-share")
    subprocess.run(["exiftool", "-q", "-Artist=Someone", "-XMP:Rating=5", photo], check=True)
    run("label", photo.parent, "--album", "Cats")
    assert run("export", photo.parent, tmp_path / "out")["files"] == []
    assert photo.name in private(photo.parent)


@scanned_or_not
def test_a_rewritten_file_and_its_backup_part_ways(cat, scanned):
    label(cat, scanned, "--album", "Cats")
    shutil.copy(cat, backup := cat.with_name("a backup.jpg"))
    retag(cat)
    assert answered(cat.parent) == {"a.jpg": ["Cats"], backup.name: ["Cats"]}
    run("label", backup, "--album", "Dogs")
    assert answered(cat.parent) == {"a.jpg": ["Cats"], backup.name: ["Dogs"]}


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif"])
def test_an_answer_for_a_rewritten_file_adds_to_the_earlier_ones(tmp_path, suffix):
    photo = save(tmp_path / f"photos/a{suffix}")
    label(photo, True, "--album", "Cats")
    if suffix == ".jpg":
        retag(photo)
    else:
        text = PngInfo()
        text.add_text("Title", "Tom")
        draw("cat", 0, (200, 150)).save(photo, pnginfo=text, description="Tom")
    run("label", photo, "--also", "Garden")
    assert answered(photo.parent) == {photo.name: ["Cats", "Garden"]}


def test_clearing_a_rewritten_file_does_not_bring_old_answers_back(cat):
    label(cat, True, "--album", "Cats")
    run("label", retag(cat), "--clear")
    assert answered(cat.parent) == {}


def test_a_click_that_beats_the_scan_to_a_rewritten_file_keeps_never_share(cat):
    label(cat, True, "--never-share")
    retag(cat)
    with Library(cat.parent, features="pixels") as library:

        def click(phase, done, total):
            if total and not library.editor.done:
                library.editor.choose([library.row(cat)], library.catalogue.album("Cats").id)

        library.scan(click)
        marks = library.table.marks(library.row(cat))
    assert marks.yes and marks.never_share


def test_retagging_one_of_two_identical_files_keeps_both_answered(cat):
    twin = shutil.copy(cat, cat.with_name("b.jpg"))
    label(cat, True, "--album", "Cats")
    retag(twin)
    assert answered(cat.parent) == {"a.jpg": ["Cats"], "b.jpg": ["Cats"]}


@scanned_or_not
def test_a_retagged_copy_takes_never_share_but_no_answers(cat, scanned):
    label(cat, scanned, "--album", "Cats")
    retag(cat, cat.with_name("b.jpg"))
    assert answered(cat.parent) == {"a.jpg": ["Cats"]}
    run("label", cat, "--never-share")
    assert private(cat.parent) == {"a.jpg", "b.jpg"}
    run("label", cat.with_name("b.jpg"), "--may-share")
    assert private(cat.parent) == {"a.jpg"}


@scanned_or_not
def test_two_files_of_one_picture_keep_their_own_answers_through_a_move(cat, scanned):
    twin = retag(cat, cat.with_name("b.jpg"))
    label(cat, scanned, "--album", "Cats")
    run("label", twin, "--album", "Dogs")
    moved = cat.parent.rename(cat.parent.with_name("moved"))
    assert answered(moved) == {"a.jpg": ["Cats"], "b.jpg": ["Dogs"]}


def edit_in_place(photo, change):
    with Image.open(photo) as picture:
        edited, tags = change(picture), picture.info.get("exif", b"")
    edited.save(photo, exif=tags)


def crop(picture):
    return picture.crop((60, 20, 150, 120))


def brighten(picture):
    return picture.point(lambda level: level * 0.8 + 40)


@scanned_or_not
@pytest.mark.parametrize("taken", [None, NOON])
@pytest.mark.parametrize("cache_lost", [False, True])
def test_never_share_stays_on_a_photo_edited_in_place(cat, tmp_path, scanned, taken, cache_lost):
    label(save(cat, taken=taken), scanned, "--never-share")
    edit_in_place(cat, crop)
    if cache_lost:
        shutil.rmtree(configuration.cache_folder())
    run("label", cat, "--album", "Cats")
    assert run("export", cat.parent, tmp_path / "out", "--only", cat)["files"] == []
    run("label", cat, "--may-share")
    edit_in_place(cat, brighten)
    assert private(cat.parent) == set()


@pytest.mark.parametrize(("taken", "change"), [(NOON, crop), (None, brighten)])
def test_an_edit_in_place_keeps_its_answers_and_replaces_its_copy(cat, tmp_path, taken, change):
    label(save(cat, taken=taken), True, "--album", "Cats")
    export = "export", cat.parent, tmp_path / "out", "--only", cat
    run(*export)
    edit_in_place(cat, change)
    assert answered(cat.parent) == {"a.jpg": ["Cats"]}
    assert [(file["path"], file["changed"]) for file in run(*export)["files"]] == [
        ("Cats selection/a.jpg", True)
    ]


def test_nothing_passes_to_a_later_shot_that_a_camera_gave_the_same_name(cat):
    label(save(cat, taken=NOON), True, "--album", "Cats")
    run("label", cat, "--never-share")
    save(cat, seed=1, taken="2021:03:04 09:41:07")
    for _ in range(2):  # the first scan takes the earlier shot out of the cache
        assert (answered(cat.parent), private(cat.parent)) == ({}, set())


@scanned_or_not
@pytest.mark.parametrize("taken", [None, "2020:05:01 14:00:00"], ids=["undated", "time zone"])
def test_only_never_share_passes_to_what_may_be_another_picture(cat, scanned, taken):
    label(save(cat, taken=NOON), scanned, "--album", "Cats")
    run("label", cat, "--never-share")
    save(cat, seed=1, taken=taken)
    assert (answered(cat.parent), private(cat.parent)) == ({}, {"a.jpg"})


@scanned_or_not
@pytest.mark.parametrize("moved", [False, True])
def test_an_edit_takes_over_from_its_original(cat, scanned, moved):
    label(cat, scanned, "--album", "Cats")
    with Image.open(cat) as picture:
        picture.crop((20, 20, 150, 120)).save(cat.with_name("a-edited.jpg"))
    folder = cat.parent.rename(cat.parent.with_name("moved")) if moved else cat.parent
    assert answered(folder) == {"a-edited.jpg": ["Cats"]}
    assert "a.jpg" not in rows(folder)


def test_an_edit_answered_before_any_scan_keeps_its_originals_never_share(cat):
    run("label", cat, "--never-share")
    run("label", save(cat.with_name("a-edited.jpg"), seed=1), "--album", "Cats")
    assert private(cat.parent) == {"a-edited.jpg"}


def test_never_share_stays_when_the_edit_is_deleted(cat):
    edit = save(cat.with_name("a-edited.jpg"), seed=1)
    run("label", edit, "--never-share")
    assert private(cat.parent) == {edit.name}
    edit.unlink()
    assert private(cat.parent) == {"a.jpg"}


@scanned_or_not
@pytest.mark.parametrize("named", ["a.jpg", "a-edited.jpg"])
def test_never_share_marks_an_original_and_its_edit_at_once(cat, tmp_path, scanned, named):
    save(cat.with_name("a-edited.jpg"), seed=1)
    label(cat.with_name(named), scanned, "--never-share")
    (alone := tmp_path / "alone").mkdir()
    cat.rename(alone / "b.jpg")
    assert (private(alone), private(cat.parent)) == ({"b.jpg"}, {"a-edited.jpg"})


def test_a_raw_file_keeps_never_share_whatever_became_of_its_jpeg(cat):
    label(cat, True, "--never-share")
    run("scan", retag(cat).parent)
    raw = cat.with_suffix(".NEF")
    for software in "Camera", "Editor":  # it turns up late, and then has its tags rewritten
        draw("cat", 0).save(raw, "TIFF", software=software)
        run("scan", cat.parent)
    cat.unlink()
    raw.rename(cat.with_name("b.tif"))
    assert private(cat.parent) == {"b.tif"}


def test_an_original_passes_its_marks_to_an_edit_that_was_known_before(cat):
    edit = save(cat.with_name("b.jpg"), seed=1)
    label(cat, True, "--never-share")
    run("label", edit, "--album", "Cats")
    edit.rename(cat.with_name("a-edited.jpg"))
    assert private(cat.parent) == {"a-edited.jpg"}


def test_a_raw_file_is_answered_through_its_jpeg(cat):
    draw("cat", 0).save(raw := cat.with_suffix(".NEF"), "TIFF")
    run("label", raw, "--album", "Cats")
    assert answered(cat.parent) == {"a.jpg": ["Cats"]}


@given(st.sampled_from([b"\xff\xd8\xff", b"\x89PNG\r\n\x1a\n"]), st.binary(max_size=200))
def test_any_bytes_have_a_fingerprint(start, rest):
    assert len(fingerprint(start + rest)) == 16


def test_a_small_change_to_a_large_picture_changes_its_fingerprint(tmp_path):
    picture, found = Image.effect_noise((900, 900), 60), set()
    for corner in range(10):
        picture.paste(corner * 20, (880, 880, 890, 890))
        picture.save(tmp_path / "a.jpg")
        found.update(halves(fingerprint((tmp_path / "a.jpg").read_bytes())))
    assert len(found) == 10
