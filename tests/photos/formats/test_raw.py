import numpy as np
import pytest

from photosorter.photos.decode import decode
from photosorter.photos.framing import Framing
from photosorter.photos.read import Unreadable
from tests.photos.drawing import dng, lightroom_crop

JPEG_XL = {259: 52546}
CARD = np.full((200, 300, 3), (60, 160, 90), np.uint8)
CARD[:, 210:] = CARD[150:, :] = 255, 0, 255  # what the crops below take away
BOX = 0, 0, 0.4, 0.7
SAME_SHAPE = 0, 0, 0.66, 0.66


def magenta(picture):
    red, green, _ = picture.pixels.astype(int).transpose(2, 0, 1)
    return (red - green > 100).mean()


@pytest.mark.parametrize("side", [40, None])
@pytest.mark.parametrize("compression", [{}, JPEG_XL])
@pytest.mark.parametrize("preview", [CARD, CARD[::2, ::2], CARD[:140, :120]], ids=range(3))
@pytest.mark.parametrize("where", ["xmp", "sidecar", "default", "user"])
def test_a_crop_holds_whatever_the_preview_shows(where, preview, compression, side):
    tags = {"default": {50719: (0, 0), 50720: (120, 140)}, "user": {51125: (0.0, 0.0, 0.7, 0.4)}}
    packet = lightroom_crop(*BOX) if where == "xmp" else None
    data = dng(CARD, preview, packet, orientation=6, sensor=tags.get(where, {}) | compression)
    picture = decode(data, side, framings=(Framing(box=BOX),) if where == "sidecar" else ())
    assert magenta(picture) == 0
    assert picture.width / picture.height == pytest.approx(140 / 120, 0.02)
    assert picture.cropped and not picture.shows_too_much


@pytest.mark.parametrize("compression", [{}, JPEG_XL])
def test_a_crop_of_the_sensors_own_shape_does_not_trust_the_preview(compression):
    data = dng(CARD, packet=lightroom_crop(*SAME_SHAPE), sensor=compression)
    assert magenta(decode(data, 100)) == 0


@pytest.mark.parametrize("why", [{"crs_PerspectiveUpright": 1}, {"crs_CropAngle": 5}])
def test_a_crop_that_cannot_be_applied_is_taken_from_the_preview_that_shows_it(why):
    packet = lightroom_crop(0, 0, 0.7, 1, **why)
    picture = decode(dng(CARD, CARD[:140, :120], packet), None)
    assert (magenta(picture), picture.shows_too_much) == (0, False)
    assert decode(dng(CARD, CARD, packet), None).shows_too_much


def test_a_dng_that_cannot_be_developed_is_shown_by_its_preview():
    assert decode(dng(CARD, CARD[::2, ::2], sensor=JPEG_XL), None).pixels.shape == (100, 150, 3)


@pytest.mark.parametrize("padded", [False, True])
def test_a_raw_cut_short_gives_its_preview_or_a_reason_and_never_black(padded):
    whole = dng(CARD, CARD[::2, ::2])
    data = whole[: len(whole) // 3].ljust(len(whole) * padded, b"\0")
    assert decode(data, None).pixels.max(axis=2).min() > 50
    with pytest.raises(Unreadable, match="cut short"):
        decode(data.replace(b"\xff\xc0", bytes(2)), None)
