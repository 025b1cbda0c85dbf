import io
import struct

import numpy as np
import pytest
from PIL import Image, ImageCms

from photosorter.photos.colour import ADOBE_RGB, Space, to_srgb
from photosorter.photos.decode import decode
from tests.photos.drawing import difference, exif, saved, scene

SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
P3 = Space(12, 13)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF"])
def test_an_embedded_profile_is_applied(kind):
    red_as_blue = SRGB.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    pixels = decode(saved(scene(), kind, icc_profile=red_as_blue), None).pixels
    assert difference(pixels, scene()[..., ::-1]) < 5


@pytest.mark.parametrize("profile", [SRGB, SRGB[:200], b"junk"], ids=["srgb", "cut", "junk"])
def test_a_plain_or_broken_profile_changes_nothing(profile):
    assert difference(decode(saved(scene(), "PNG", icc_profile=profile), None).pixels, scene()) == 0


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
def test_a_grey_profile_is_applied(kind):
    gamma = b"curv" + struct.pack(">4xIH2x", 1, round(1.8 * 256))
    header = SRGB[4:128].replace(b"RGB ", b"GRAY")
    profile = struct.pack(">I124sI4sII", 160, header, 1, b"kTRC", 144, len(gamma)) + gamma
    grey = saved(Image.new("L", (8, 8), 128), kind, icc_profile=profile)
    assert np.abs(decode(grey, None).pixels - 146.0).max() <= 1


def test_display_p3_by_name_matches_its_real_profile(shared_photos):
    data = (shared_photos / "formats/photoprism/Iceland-P3.jpg").read_bytes()
    profile = Image.open(io.BytesIO(data)).info["icc_profile"]
    assert difference(to_srgb(scene(), P3), to_srgb(scene(), profile)) < 1
    assert difference(to_srgb(scene(), P3), scene()) > 3


def test_a_heic_that_only_names_its_colours_is_converted():
    data = saved(scene(), "HEIF", color_primaries=9, transfer_characteristics=13)
    assert difference(decode(data, None).pixels, to_srgb(scene(), Space(9, 13))) < 5


def test_a_cameras_adobe_rgb_mark_is_honoured():
    data = saved(
        scene(), "JPEG", exif=exif(ColorSpace=0xFFFF, ExifInteroperabilityOffset={1: "R03"})
    )
    plain = decode(saved(scene(), "JPEG"), None).pixels
    assert difference(decode(data, None).pixels, to_srgb(plain, ADOBE_RGB)) == 0


@pytest.mark.parametrize(("transfer", "paper_white"), [(16, 148), (18, 191)])
def test_hdr_white_is_bright_and_highlights_keep_their_order(transfer, paper_white):
    ramp = np.arange(256, dtype=np.uint8).repeat(3).reshape(1, 256, 3)
    levels = to_srgb(ramp, Space(9, transfer))[0, :, 1].astype(int)
    assert levels[0] == 0
    assert 220 < levels[paper_white] < levels[-1]
    assert (np.diff(levels) >= 0).all()


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_cmyk_is_not_shown_as_a_negative(kind):
    data = saved(Image.fromarray(scene()).convert("CMYK"), kind)
    assert difference(decode(data, None).pixels, scene()) < 3


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_16_bits_are_scaled_and_not_clipped(kind):
    pixels = decode(saved(scene()[..., 0].astype(np.uint16) * 257, kind), None).pixels
    assert difference(pixels, scene()[..., [0, 0, 0]]) == 0


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "GIF", "TIFF", "AVIF", "HEIF"])
def test_transparency_lies_on_white(kind):
    image = Image.new("RGBA", (128, 64), (0, 0, 0, 0))
    image.paste((200, 0, 0, 255), (0, 0, 64, 64))
    pixels = decode(saved(image, kind), 16).pixels
    assert difference(pixels[4, [2, -2]], np.array([(200, 0, 0), (255, 255, 255)])) < 3
