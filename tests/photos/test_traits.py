import shutil
import subprocess

import cv2
import numpy as np
import pytest

from photosorter.photos.decode import decode
from photosorter.photos.traits import fingerprint, sharpness, sketch
from tests.photos.drawing import difference, exif, saved, scene


def fingerprint_of(data):
    return fingerprint(decode(data, 384, 320))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_tags_do_not_change_the_fingerprint(kind):
    tagged = saved(scene(901, 603), kind, exif=exif(6, "2024:05:06 07:08:09"))
    assert fingerprint_of(tagged) == fingerprint_of(saved(scene(901, 603), kind))


def test_the_next_frame_of_a_burst_has_another_fingerprint():
    frame = scene(901, 603)
    blink = cv2.circle(frame.copy(), (400, 300), 3, (0, 0, 0), -1)
    assert fingerprint_of(saved(frame, "JPEG")) != fingerprint_of(saved(blink, "JPEG"))


@pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")
@pytest.mark.parametrize("edit", [["-all="], ["-XMP:Rating=5", "-Artist=Me", "-Orientation#=8"]])
def test_the_fingerprint_survives_exiftool(shared_photos, tmp_path, edit):
    names = ["photoprism/Iceland-P3.jpg", "pillow-heif/arrow.heic", "exif-samples/IMG_5195.HEIC"]
    names += ["metadata-extractor/sampleWithExifData.png", "immich/denali.webp"]
    before = {
        tmp_path / name.partition("/")[2]: (shared_photos / "formats" / name).read_bytes()
        for name in names
    }
    for path, data in before.items():
        path.write_bytes(data)
    subprocess.run(["exiftool", "-q", "-q", "-overwrite_original", *edit, *before], check=True)
    for path, data in before.items():
        assert path.read_bytes() != data
        assert fingerprint_of(path.read_bytes()) == fingerprint_of(data), path.name


def test_blur_lowers_sharpness_more_than_dimness_does():
    crisp = cv2.resize(scene(24, 18) * 37, (384, 288), interpolation=cv2.INTER_NEAREST)
    soft, softer = (cv2.GaussianBlur(crisp, (0, 0), sigma) for sigma in (1, 2))
    assert sharpness(crisp // 2) > sharpness(soft) > sharpness(softer)


def test_a_sketch_is_the_picture_at_8_by_8():
    small = np.frombuffer(sketch(scene(384, 256)), np.uint8).reshape(8, 8, 3)
    assert difference(small, cv2.resize(scene(), (8, 8), interpolation=cv2.INTER_AREA)) < 2


@pytest.mark.parametrize("size", [(1, 1), (384, 1), (2, 384)])
def test_a_sliver_of_a_picture_has_traits(size):
    assert sharpness(scene(*size)) >= 0
    assert len(sketch(scene(*size))) == 192
