import os

import pytest
from PIL import Image
from PIL.ExifTags import Base

from photosorter.photos.finding.pairs import Shots
from photosorter.photos.finding.walk import find_photos
from tests.filming import film
from tests.photos.drawing import exif, saved, scene

THEN = "2024:05:06 07:08:09"
LONG = "Screenshot_2019-07-14-10-20-30-123_com.app"


def put(folder, name, taken=THEN, size=(96, 64), kind="JPEG", tags=None):
    (folder / name).write_bytes(saved(scene(*size), kind, exif=tags or exif(taken=taken)))
    minutes = len(os.listdir(folder))
    os.utime(folder / name, (1e9 + 60 * minutes,) * 2)


def shown(folder):
    return sorted(os.path.basename(photo.path) for photo in find_photos(str(folder)).photos)


@pytest.mark.parametrize("taken", [THEN, None])
@pytest.mark.parametrize(
    ("kept", "replaced"),
    [
        ("DSC_1.jpg", ["DSC_1.NEF"]),
        ("IMG_E1234.JPG", ["IMG_1234.HEIC", "IMG_1234.DNG", "IMG_O1234.HEIC"]),
        ("ABCDE1234.JPG", ["ABCD1234.JPG"]),
        ("IMG_1_edited.jpeg", ["IMG_1.HEIC"]),
        ("IMG_1_edited (1).jpeg", ["IMG_1 (1).HEIC"]),
        ("IMG_1 (1)_edited.jpeg", ["IMG_1 (1).HEIC"]),
        ("IMG_1-adjusted.JPG", ["IMG_1.JPG"]),
        ("IMG_1.JPG", ["IMG_1-original.HEIC", "IMG_1_original.JPG"]),
        ("IMG_1 (Edited).jpg", ["IMG_1.jpg"]),
        ("a-edited.jpg", ["a.jpg"]),
        ("a-bearbeitet(1).jpg", ["a(1).jpg"]),
        ("a-modifie\u0301.jpg", ["a.jpg"]),
        ("a-편집됨.jpg", ["a.jpg"]),
        (f"{LONG}-edit.jpg", [f"{LONG}.jpg"]),
        (f"{LONG}12-ed.jpg", [f"{LONG}12.jpg"]),
        ("a-edited-edited.jpg", ["a.jpg", "a-edited.jpg"]),
        ("DSC_1-Edit-2.tif", ["DSC_1.NEF", "DSC_1.JPG"]),
        ("a_v1.jpg", ["a.jpg"]),
        ("cropped-a.jpg", ["a.jpg"]),
        ("PXL_1.MP~2.jpg", ["PXL_1.MP.jpg", "PXL_1.dng"]),
        ("PXL_1.RAW-01.MP.COVER.jpg", ["PXL_1.RAW-02.ORIGINAL.dng"]),
        ("PXL_1.RAW-01.COVER~2.jpg", ["PXL_1.RAW-01.COVER.jpg", "PXL_1.RAW-02.ORIGINAL.dng"]),
        ("PXL_1.PORTRAIT-01.COVER.jpg", ["PXL_1.PORTRAIT-02.ORIGINAL.jpg"]),
        ("PXL_1.PORTRAIT.jpg", ["PXL_1.PORTRAIT.ORIGINAL.jpg"]),
    ],
)
def test_one_file_stands_for_a_shot(tmp_path, kept, replaced, taken):
    for name in (kept, *replaced):
        put(tmp_path, name, taken)
    assert shown(tmp_path) == [kept]
    stand_ins = {str(tmp_path / name): str(tmp_path / kept) for name in replaced}
    assert find_photos(str(tmp_path)).stand_ins == stand_ins
    assert set(map(Shots.of_folder(str(tmp_path)).shown_for, replaced)) == {kept}


@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "PNG", "TIFF"])
@pytest.mark.parametrize("name", ["a.jpeg", "a-01.jpg", "a(1).jpg", "a copy.jpg", "a-golygwyd.jpg"])
def test_a_crop_with_the_same_time_stands_for_its_original_under_any_suffix(tmp_path, kind, name):
    put(tmp_path, "a.heic", kind=kind)
    put(tmp_path, name, size=(64, 64))
    assert shown(tmp_path) == [name]


@pytest.mark.parametrize(
    ("name", "taken", "size"),
    [
        ("a1_001.jpg", THEN, (96, 64)),  # a burst
        ("a1-2.jpg", THEN, (64, 96)),  # only turned
        ("a1-2.jpg", THEN, (24, 16)),
        ("a1-medium.jpg", THEN, (72, 48)),
        ("a12.jpg", THEN, (64, 64)),
        ("a1-2.jpg", None, (64, 64)),
        ("a1-2.jpg", "2024:05:06 07:08:10", (64, 64)),
        ("a1-edited.jpg", "2019:01:01 10:11:12", (64, 64)),
        ("a1.CR2", "2019:01:01 10:11:12", (96, 64)),
        ("a1.CR2", "2024:05:06 07:15:00", (96, 64)),
    ],
)
def test_like_names_alone_make_no_pair(tmp_path, name, taken, size):
    put(tmp_path, "a1.jpg")
    put(tmp_path, name, taken, size)
    assert len(shown(tmp_path)) == 2


@pytest.mark.parametrize("taken", ["07:08:10", "07:07:59", "12:38:10"])
def test_a_raw_and_its_jpeg_may_differ_a_little_or_by_a_time_zone(tmp_path, taken):
    put(tmp_path, "a.jpg")
    put(tmp_path, "a.ORF", f"2024:05:06 {taken}")
    assert shown(tmp_path) == ["a.jpg"]


def test_the_time_of_editing_does_not_part_an_edit_from_its_original(tmp_path):
    tags = Image.Exif()
    tags[Base.DateTime] = "2025:01:02 03:04:05"
    put(tmp_path, "a.jpg")
    put(tmp_path, "a-edited.jpg", tags=tags.tobytes())
    assert shown(tmp_path) == ["a-edited.jpg"]


@pytest.mark.parametrize(("name", "count"), [("a-2.jpg", 1), ("a_preview.jpg", 2)])
def test_a_raw_files_export_stands_for_it_unless_it_is_named_as_small(tmp_path, name, count):
    put(tmp_path, "a.NEF")
    put(tmp_path, name)
    assert len(shown(tmp_path)) == count


def test_two_edits_are_both_shown(tmp_path):
    for name in ("a.jpg", "a~2.jpg", "a~3.jpg"):
        put(tmp_path, name)
    assert shown(tmp_path) == ["a~2.jpg", "a~3.jpg"]


@pytest.mark.parametrize("muxing", [{}, {"movflags": "faststart"}])
def test_only_a_short_video_is_the_clip_of_the_still_with_its_name(tmp_path, muxing):
    clips = {"IMG_1.MOV": "IMG_1.HEIC", "P.MP": "P.MP.jpg", "IMG_2_HEVC.MOV": "IMG_2.JPG"}
    stills, videos = [*clips.values(), "party.jpg"], ["party.mp4", "IMG_3.MOV"]
    for name in stills:
        put(tmp_path, name)
    for name in (*clips, *videos):
        shots = [scene(32, 32)] * (7 if name == "party.mp4" else 3)
        film(tmp_path / name, shots, sound=None, rate=1, container="mp4", muxing=muxing)
    assert shown(tmp_path) == sorted(stills + videos)
    assert {name: Shots.of_folder(str(tmp_path)).shown_for(name) for name in clips} == clips


def test_an_edited_video_stands_for_its_original_and_never_for_a_photo(tmp_path):
    for name in ("IMG_0001.MOV", "IMG_E0001.MOV", "a-edited.avi"):
        film(tmp_path / name, [scene(32, 32)], "mpeg4", None)
    put(tmp_path, "a.jpg")
    assert shown(tmp_path) == ["IMG_E0001.MOV", "a-edited.avi", "a.jpg"]
