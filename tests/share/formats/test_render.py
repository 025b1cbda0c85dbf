import json
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from photosorter.photos.read import Unreadable
from photosorter.share.formats.render import render
from photosorter.share.options import PRESETS, Options
from tests.share.studio import CAMERA, Studio, item_of, opened

ALLOWED = {
    *("JFIF:JFIFVersion", "JFIF:ResolutionUnit", "JFIF:XResolution", "JFIF:YResolution"),
    *("ExifIFD:DateTimeOriginal", "ExifIFD:ColorSpace", "XMP-dc:Subject"),
    # Not metadata: what exiftool says of the frame and of itself.
    *("File:ImageWidth", "File:ImageHeight", "File:EncodingProcess", "File:BitsPerSample"),
    *("File:ColorComponents", "File:YCbCrSubSampling", "File:ExifByteOrder", "File:MIMEType"),
    *("File:FileType", "File:FileTypeExtension", "ExifTool:ExifToolVersion", "SourceFile"),
}


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    return Studio(tmp_path_factory.mktemp("photos"), None).photo("a.jpg")


def test_a_copy_holds_the_date_but_not_the_place_or_camera(photo):
    data = render(photo, "Cats", Options())
    exif = opened(data).getexif()
    assert set(exif) == {ExifTags.IFD.Exif}
    assert exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] == "2019:07:14 09:30:05"
    assert CAMERA not in data
    assert opened(data).size == (96, 72)


def test_the_date_and_album_can_be_left_out(photo):
    data = render(photo, None, Options(keep_date=False))
    assert b"2019" not in data
    assert "xmp" not in opened(data).info


@given(st.text(st.characters(), min_size=1))
def test_any_album_name_stays_text(photo, name):
    packet = opened(render(photo, f"<b>&{name}", Options())).info["xmp"]
    (keyword,) = ElementTree.fromstring(packet).findall(".//{*}subject/{*}Bag/{*}li")
    assert keyword.text.startswith("<b>&")


def test_originals_are_exact(photo):
    assert render(photo, "Cats", PRESETS["originals"]) == Path(photo.source).read_bytes()


@pytest.mark.parametrize(("preset", "side"), [("share", 2048), ("small", 1280), ("full", 2400)])
def test_presets_set_the_long_side(studio, preset, side):
    item = studio.photo("wide.jpg", Image.new("RGB", (2400, 1200)))
    assert opened(render(item, None, PRESETS[preset])).size == (side, side // 2)


@pytest.mark.parametrize(
    ("size", "copy"),
    [((1200, 400), (600, 200)), ((400, 3200), (140, 1120)), ((500, 50), (500, 50))],
)
def test_a_panorama_keeps_a_useful_height(studio, size, copy):
    item = studio.photo("wide.jpg", Image.new("RGB", size))
    assert opened(render(item, None, Options(size=400))).size == copy


@pytest.mark.parametrize("preset", ["share", "originals"])
def test_another_picture_under_the_same_name_is_not_copied(studio, preset):
    item = studio.photo("a.jpg")
    studio.photo("a.jpg")
    with pytest.raises(Unreadable, match="changed"):
        render(item, None, PRESETS[preset])


def test_a_crop_is_the_right_part_and_stays_sharp(studio):
    pixels = np.zeros((800, 1600, 3), np.uint8)
    pixels[400:600, 1200:1600:2] = 255  # one-pixel stripes, which any reduction would blur
    item = studio.photo("a.png", Image.fromarray(pixels), crop=(0.75, 0.5, 1, 0.75))
    copy = np.asarray(opened(render(item, None, Options(size=400))), float)
    assert copy.shape == (200, 400, 3)
    assert copy[:, ::2].mean() - copy[:, 1::2].mean() > 200
    assert opened(render(item, None, Options(size=100))).size == (100, 50)


@pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")
def test_exiftool_finds_only_the_allow_list_in_copies_of_every_format(shared_photos, tmp_path):
    sources = []
    for path in sorted((shared_photos / "formats").rglob("*.*")):
        with suppress(Unreadable):  # what is refused has no copy to leak from
            sources.append(item_of(path))
    for number, source in enumerate(sources):
        copy = render(source, "Cats", Options(size=160))
        assert copy.index(b"\xff\xd9", copy.index(b"\xff\xda")) == len(copy) - 2
        (tmp_path / f"{number}.jpg").write_bytes(copy)
    command = ["exiftool", "-json", "-G1", "-a", "-U", "-ee", "-e", "--System:all", tmp_path]
    reports = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert len(reports) == len(sources) > 85
    assert {tag for report in reports for tag in report} == ALLOWED
