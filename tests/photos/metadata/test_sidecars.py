import json
import plistlib
import struct
import zlib
from datetime import datetime

import pytest

from photosorter.photos.decode import decode, embedded_description
from photosorter.photos.finding.walk import find_photos
from photosorter.photos.metadata.description import DateSource, merged
from photosorter.photos.metadata.sidecars import around
from tests.photos.drawing import difference, dng, exif, lightroom_crop, saved, scene, turned, xmp

JPEG = saved(scene(), "JPEG", quality=95)
TAKEOUT = json.dumps({"photoTakenTime": {"timestamp": "1563099630"}}).encode()
LEFT_HALF = lightroom_crop(0, 0, 0.5, 1)
LONG = "x" * 40


def listed(folder, files):
    for name, data in files.items():
        (folder / name).write_bytes(data)
    listing = find_photos(str(folder))
    (photo,) = listing.photos
    return photo.path, listing.sidecars.get(photo.path, ())


def describe(path, sidecars):
    with open(path, "rb") as file:
        return merged(around(path, sidecars)[0], embedded_description(file.read()))


def seen(folder, files):
    path, sidecars = listed(folder, files)
    with open(path, "rb") as file:
        return decode(file.read(), None, framings=around(path, sidecars)[0].framings)


def bag(name, *words):
    return f"<{name}><rdf:Bag>{''.join(f'<rdf:li>{w}</rdf:li>' for w in words)}</rdf:Bag></{name}>"


def history(*steps, end=None):
    items = "".join(
        f'<rdf:li darktable:operation="{name}" darktable:enabled="{on}" darktable:modversion="5"'
        f' darktable:params="{settings.hex()}"/>'
        for name, on, settings in steps
    )
    body = f"<darktable:history><rdf:Seq>{items}</rdf:Seq></darktable:history>"
    return xmp(body, darktable_history_end=len(steps) if end is None else end)


def test_keywords_come_from_everywhere_and_a_sidecar_has_the_last_word_on_stars(tmp_path):
    iptc = b"\x1c\x02\x19\0\x04Caf\xe9\x1c\x02\x19\0\x05\xc3\x89t\xc3\xa9"
    body = b"Photoshop 3.0\x008BIM\x04\x04\0\0" + struct.pack(">I", len(iptc)) + iptc + b"\0"
    photo = saved(scene(), "JPEG", xmp=xmp(bag("dc:subject", "Inside"), xmp_Rating=5) + b"\0")
    photo = photo[:2] + b"\xff\xed" + struct.pack(">H", len(body) + 2) + body + photo[2:]
    nested = bag("lr:hierarchicalSubject", "Pets|Rex", "darktable|format|jpg")
    files = {
        "a.jpg": photo,
        "a.jpg.xmp": xmp("<xmp:Rating>2</xmp:Rating>" + bag("dc:subject", " Tom &amp;  Co ")),
        "A.XMP": xmp(nested + bag("dc:subject", "format"), xmp_Rating=3),
    }
    found = describe(*listed(tmp_path, files))
    assert (found.rating, found.keywords) == (2, ("Tom & Co", "Rex", "Inside", "Café", "Été"))


@pytest.mark.parametrize(
    ("photo", "sidecar"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("a.jpg", "a.supplemental-metadata.json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a(1).jpg.json"),
        ("a(2).jpg", "a.jpg.supplemental-metadata(2).json"),
        ("a-bearbeitet(1).jpg", "a.jpg(1).json"),
        (f"{LONG}.jpg", f"{LONG}.jpg.s.json"),
        (f"{LONG}1.jpg", f"{LONG}1.jpg..json"),
        (f"{LONG}123.jpg", f"{LONG}123.jp.json"),
        (f"{LONG}12345.jpg", f"{LONG}12345..json"),
        (f"{LONG}1234567(1).jpg", f"{LONG}123456(1).json"),
    ],
)
def test_takeouts_json_is_found_under_all_its_names(tmp_path, photo, sidecar):
    dated = describe(*listed(tmp_path, {photo: JPEG, sidecar: TAKEOUT})).dated
    assert dated == (DateSource.TAKEOUT, datetime.fromtimestamp(1563099630))


def test_dates_count_in_their_order(tmp_path):
    name = "IMG-20010203-WA0001.jpg"
    steps = [
        ({name: JPEG, "IMG-20010203-WA0001.jpg(1).json": TAKEOUT}, 2001),
        ({f"{name}.json": TAKEOUT}, 2019),
        ({f"{name}.xmp": xmp(exif_DateTimeOriginal="2003-04-05T06:07:08")}, 2003),
        ({name: saved(scene(), "JPEG", exif=exif(taken="2004:05:06 07:08:09"))}, 2004),
    ]
    for files, year in steps:
        assert describe(*listed(tmp_path, files)).dated.time.year == year


def test_an_edit_takes_its_originals_date_and_not_its_crop(tmp_path):
    sidecar = lightroom_crop(0, 0, 0.5, 1, xmp_CreateDate="2003-04-05", tiff_Orientation=6)
    files = {"a.heic": JPEG, "a.heic.xmp": sidecar, "a_edited.jpeg": JPEG}
    found = describe(*listed(tmp_path, files))
    assert (found.dated.time.year, found.framings) == (2003, ())


@pytest.mark.parametrize(
    "raw",
    [
        {"a.NEF": b"raw", "a.xmp": LEFT_HALF},
        {"a.NEF": b"raw", "a.NEF.xmp": LEFT_HALF},
        {"a.xmp": lightroom_crop(0, 0, 0.5, 1, photoshop_SidecarForExtension="NEF")},
        {"a.dng": dng(scene(), packet=LEFT_HALF)},
    ],
)
def test_a_raw_files_crop_holds_for_the_cameras_jpeg_and_not_for_the_editors(tmp_path, raw):
    assert difference(seen(tmp_path, {**raw, "a.jpg": JPEG}).pixels, scene()[:, :48]) < 3
    exported = saved(scene()[:, :48], "JPEG", xmp=xmp(crs_AlreadyApplied=True))
    assert seen(tmp_path, {"a.jpg": exported}).width == 48


@pytest.mark.parametrize("turn", [6, 8])
def test_a_raw_files_crop_holds_for_a_jpeg_that_the_phone_stored_upright(tmp_path, turn):
    files = {"a.NEF": b"raw", "a.xmp": lightroom_crop(0, 0, 0.5, 0.75, tiff_Orientation=turn)}
    picture = seen(tmp_path, {**files, "a.jpg": saved(turned(scene(), turn), "JPEG")})
    assert difference(picture.pixels, turned(scene()[:48, :48], turn)) < 3


def test_a_snapshots_crop_and_an_undone_one_are_not_the_photos(tmp_path):
    snapshot = '<crs:Look><rdf:Description crs:HasCrop="True" crs:CropRight="0.5"/></crs:Look>'
    undone = lightroom_crop(0, 0, 0.5, 1, crs_HasCrop=False)
    assert not seen(tmp_path, {"a.jpg": JPEG, "a.xmp": xmp(snapshot), "a.jpg.xmp": undone}).cropped


def test_darktables_last_crop_counts_on_the_picture_as_it_turned_it(tmp_path):
    first, last = (("crop", 1, struct.pack("<4f8x", 0, 0, 0.5, low)) for low in (1, 0.25))
    steps = [first, ("flip", 1, struct.pack("<i", 5)), last, ("crop", 0, last[2])]
    picture = seen(tmp_path, {"a.jpg": JPEG, "a.jpg.xmp": history(*steps, end=3)})
    assert difference(picture.pixels, turned(scene(), 6)[:24, :32]) < 3
    assert not seen(tmp_path, {"a.jpg.xmp": history(*steps)}).cropped


def aae(width, height):
    crop = {"identifier": "Crop", "enabled": True, "settings": {"width": 40, "height": 40}}
    recipe = {"metadata": {"masterWidth": width, "masterHeight": height}, "adjustments": [crop]}
    return plistlib.dumps({"adjustmentData": zlib.compress(json.dumps(recipe).encode())[2:-4]})


@pytest.mark.parametrize(
    ("name", "sidecar", "too_much"),
    [
        ("a.AAE", aae(96, 64), True),
        ("a.AAE", aae(4032, 3024), False),  # the file already is the edit
        ("a.AAE", b"<plist>", False),
        ("a.xmp", lightroom_crop(0, 0, 0.5, 1, crs_PerspectiveVertical=-20), True),
        ("a.xmp", lightroom_crop(0.5, 0, 0.5, 1), True),
        ("a.xmp", lightroom_crop(0, 0, "half", 1), True),
        ("a.xmp", LEFT_HALF[:-9], True),
        ("a.xmp", xmp(xmp_Rating=3)[:-9], False),
        ("a.jpg.xmp", history(("crop", 1, b"?")), True),
    ],
    ids=range(9),
)
def test_a_crop_that_cannot_be_applied_is_not_passed_over(tmp_path, name, sidecar, too_much):
    assert seen(tmp_path, {"a.jpg": JPEG, name: sidecar}).shows_too_much == too_much


def test_a_damaged_sidecar_is_named_and_the_others_still_count(tmp_path):
    files = {"a.jpg": JPEG, "a.xmp": b"<x", "a.jpg.xmp": xmp(xmp_Rating=4), "a.json": TAKEOUT[:-3]}
    found, problems = around(*listed(tmp_path, files))
    assert (found.rating, {*problems}) == (4, {str(tmp_path / "a.xmp"), str(tmp_path / "a.json")})


def test_a_sidecar_cannot_pull_in_another_file(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret")
    start = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'.encode()
    files = {"a.jpg": JPEG, "a.xmp": start + xmp(bag("dc:subject", "Rex", "&e;"))}
    assert describe(*listed(tmp_path, files)).keywords == ("Rex",)
