import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from photosorter.photos.decode import decode
from photosorter.photos.framing import WHOLE, Framing, as_text, from_text
from tests.photos.drawing import difference, exif, lightroom_crop, saved, scene, turned

BOX, KEPT = (0.25, 0.125, 0.75, 0.5), np.s_[8:32, 24:72]


@pytest.mark.parametrize("own", range(1, 9))
@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "AVIF", "HEIF"])
def test_a_sidecar_crops_the_stored_pixels_and_its_turn_replaces_the_files(kind, own):
    data = saved(scene(), kind, exif=exif(own))
    for turn in 0, 6, own:
        picture = decode(data, None, framings=(Framing(turn, BOX),))
        assert difference(picture.pixels, turned(scene()[KEPT], turn or own)) < 5
        assert (picture.height, picture.width) == picture.pixels.shape[:2]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_darktable_measures_its_crop_on_the_upright_picture(orientation):
    data = saved(scene(96, 96), "PNG", exif=exif(orientation))
    picture = decode(data, None, framings=(Framing(box=BOX, canvas=WHOLE),))
    assert difference(picture.pixels, turned(scene(96, 96), orientation)[12:48, 24:72]) == 0


@pytest.mark.parametrize(("applied", "width"), [(False, 48), (True, 96)])
def test_lightrooms_crop_inside_a_jpeg_counts_unless_it_is_in_the_pixels(applied, width):
    data = saved(scene(), "JPEG", xmp=lightroom_crop(*BOX, crs_AlreadyApplied=applied))
    assert decode(data, None).width == width
    assert decode(data, None, framings=None).width == 96


def test_a_straightened_crop_is_cut_along_its_own_edges():
    # A block of 120 by 60 that leans 20 degrees clockwise, on magenta.
    image = Image.new("RGB", (300, 200), "magenta")
    image.paste(Image.fromarray(scene(128, 68)), (86, 66))
    data = saved(image.rotate(-20, Image.Resampling.BICUBIC), "PNG")
    corner = complex(60, 30) * np.exp(1j * np.radians(20))
    x, y = corner.real / 300, corner.imag / 200
    framing = Framing(box=(0.5 - x, 0.5 - y, 0.5 + x, 0.5 + y), angle=20)
    picture = decode(data, None, framings=(framing,))
    assert difference(picture.pixels, scene(128, 68)[4:-4, 4:-4]) < 1


def test_a_crop_that_starts_between_pixels_keeps_its_size():
    framing = Framing(box=(1.5 / 96, 0, 34.5 / 96, 1))
    assert decode(saved(scene(), "PNG"), None, framings=(framing,)).pixels.shape == (64, 33, 3)


def test_only_what_every_crop_keeps_is_shown():
    crops = Framing(box=(0, 0, 0.75, 0.5)), Framing(box=(0.25, 0.125, 1, 1))
    picture = decode(saved(scene(), "PNG"), None, framings=crops)
    assert difference(picture.pixels, scene()[KEPT]) == 0


@given(st.integers(0, 600), st.integers(50, 400), st.integers(20, 500))
def test_a_crop_has_the_size_asked_for_and_nothing_of_the_rest(left, width, side):
    pixels = np.full((64, 1000, 3), 255, np.uint8)
    pixels[:, left : left + width] = 0
    framings = from_text(as_text((Framing(box=(left / 1000, 0, (left + width) / 1000, 1)),)))
    shown = decode(saved(pixels, "BMP"), side, framings=framings).pixels
    assert max(shown.shape[:2]) == min(side, max(width, 64))
    assert shown[:, 1:-1].max() < 30


@pytest.mark.parametrize("kind", ["AVIF", "HEIF"])
def test_a_containers_crop_box_is_applied(kind):
    # Encoders write no such box on request, so it takes the place of a profile of its length.
    profile = b"p" * 28
    data = saved(scene(), kind, icc_profile=profile)
    box = b"clap" + struct.pack(">4IiIiI", 48, 1, 24, 1, 0, 1, -12, 1)
    data = data.replace(b"colrprof" + profile, box)
    at = data.index(b"ipma") + 14
    listed = bytes(index | 0x80 for index in data[at + 1 : at + 1 + data[at]])  # as essential
    data = data[: at + 1] + listed + data[at + 1 + len(listed) :]
    assert difference(decode(data, None).pixels, scene()[KEPT]) < 5
