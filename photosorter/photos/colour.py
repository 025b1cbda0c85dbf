"""From a file's colours to sRGB."""

import io
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

from photosorter.opencv import cv2
from photosorter.photos.pixels import Pixels, bands


class Space(NamedTuple):
    """A colour space that a file names, by its ITU-T H.273 codes, instead of carrying a profile."""

    primaries: int
    transfer: int

    @property
    def is_hdr(self) -> bool:
        return self.transfer in (_PQ, _HLG)

    @property
    def is_plain(self) -> bool:
        """Near enough to sRGB to be shown as it is."""
        return self.primaries not in _PRIMARIES and not self.is_hdr


Profile = bytes | Space | None  # bytes are an ICC profile; None means sRGB
_Conversion = Callable[[Pixels], Pixels]

_GAMMA_22, _PQ, _HLG = 4, 16, 18
ADOBE_RGB = Space(-1, _GAMMA_22)  # which has no code

# The x and y of red, green and blue. All share the white of D65.
_SRGB = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
_PRIMARIES = {
    ADOBE_RGB.primaries: ((0.64, 0.33), (0.21, 0.71), (0.15, 0.06)),
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),  # BT.2020
    12: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),  # Display P3
}
_D65 = (0.3127, 0.3290)
# HDR light above this share of paper white is squeezed into what is left. A higher knee keeps
# more of the picture exact and less detail in its highlights.
_KNEE = 0.6
# In videos 1,000 nits become white. More gain brightens the mid-tones, and flattens the sky.
_VIDEO_PEAK, _VIDEO_GAIN = 1000 / 203, 1.3


def to_srgb(pixels: Pixels, profile: Profile) -> Pixels:
    """(h, w, 3) sRGB from (h, w, 3) RGB or (h, w, 4) CMYK."""
    height, width, channels = pixels.shape
    if channels == 4:
        convert = (isinstance(profile, bytes) and _from_icc(profile, "CMYK")) or _from_plain_cmyk
    elif isinstance(profile, Space) and (named := _from_space(profile)):
        convert = named
    elif isinstance(profile, bytes) and (
        described := _from_grey(profile) if profile[16:20] == b"GRAY" else _from_icc(profile, "RGB")
    ):
        convert = described
    else:
        return pixels
    result = np.empty((height, width, 3), np.uint8)
    for band in bands(height, width):
        result[band] = convert(pixels[band])
    return result


def _image(pixels: Pixels, mode: str) -> Image.Image:
    return Image.frombytes(mode, (pixels.shape[1], pixels.shape[0]), pixels.tobytes())


def _from_plain_cmyk(pixels: Pixels) -> Pixels:
    return np.asarray(_image(pixels, "CMYK").convert("RGB"))


@lru_cache(maxsize=16)
def _from_icc(profile: bytes, mode: str) -> _Conversion | None:
    """None where the profile is broken, is meant for other channels, or changes nothing."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        # Optimised, a grey curve is a few straight pieces, which are far off in the shadows.
        flags = ImageCms.Flags.NOOPTIMIZE if mode == "L" else ImageCms.Flags.NONE
        srgb = ImageCms.createProfile("sRGB")
        transform = ImageCms.buildTransform(source, srgb, mode, "RGB", flags=flags)
    except (OSError, ImageCms.PyCMSError):
        return None

    def convert(pixels: Pixels) -> Pixels:
        return np.asarray(transform.apply(_image(pixels, mode)))

    if mode == "RGB":  # most profiles are sRGB itself, under one of its many names
        cube = (np.indices((6, 6, 6)).T.reshape(6, 36, 3) * 51).astype(np.uint8)
        if np.abs(convert(cube).astype(int) - cube).max() <= 2:
            return None
    return convert


@lru_cache(maxsize=16)
def _from_grey(profile: bytes) -> _Conversion | None:
    """A grey picture's three channels are equal, so one curve serves them all."""
    if not (convert := _from_icc(profile, "L")):
        return None
    levels = np.arange(256, dtype=np.uint8)
    curve = np.ascontiguousarray(convert(levels.reshape(1, 256, 1))[0, :, 1])
    if np.abs(curve.astype(int) - levels).max() <= 2:
        return None
    return lambda pixels: cast(Pixels, cv2.LUT(pixels, curve))


@lru_cache(maxsize=16)
def _from_space(space: Space) -> _Conversion | None:
    if space.is_plain:
        return None
    light = _light(np.linspace(0, 1, 256), space.transfer)
    excess = np.maximum(light - _KNEE, 0)
    squeezed = np.minimum(light, _KNEE) + excess / (1 + excess / (1 - _KNEE))
    to_light = squeezed if space.is_hdr else light
    to_light_16 = np.round(to_light * 65535).astype(np.uint16)
    matrix = _to_srgb_primaries(space)
    halfway = _light((np.arange(255) + 0.5) / 255, transfer=0) * 65535
    to_level = np.searchsorted(halfway, np.arange(65536)).astype(np.uint8)

    def convert(pixels: Pixels) -> Pixels:
        light = cv2.transform(cv2.LUT(pixels, to_light_16), matrix)
        return to_level.take(cast(NDArray[np.uint16], light))

    return convert


def video_to_srgb(levels: NDArray[np.float64], space: Space) -> NDArray[np.float64]:
    """(..., 3) to (..., 3), both from 0 to 1.

    Phones film much of a scene above paper white, where a photo has only its highlights. So all
    of HDR's range is eased down. Doing that by one factor for the three channels keeps the hue,
    and doing it to each lets bright things pale, as on film: this takes the mean of the two.
    """
    light = _light(levels, space.transfer)
    if space.transfer == _HLG:  # its gamma belongs on the luminance, and not on each channel
        scene = light ** (1 / 1.2)
        light = scene * (scene @ _to_xyz(_PRIMARIES[9])[1])[..., None] ** 0.2
    light = np.maximum(light @ _to_srgb_primaries(space).T, 0)
    if space.is_hdr:
        peak = _VIDEO_PEAK * _VIDEO_GAIN
        light *= _VIDEO_GAIN
        both = np.stack(np.broadcast_arrays(light, light.max(axis=-1, keepdims=True)))
        light *= ((1 + np.minimum(both, peak) / peak**2) / (1 + both)).mean(axis=0)
    light = np.minimum(light, 1)
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def _to_srgb_primaries(space: Space) -> NDArray[np.float64]:
    primaries = _PRIMARIES.get(space.primaries, _SRGB)
    return np.asarray(np.linalg.solve(_to_xyz(_SRGB), _to_xyz(primaries)), np.float64)


def _light(level: NDArray[np.float64], transfer: int) -> NDArray[np.float64]:
    """Linear light, with white at 1, from signal levels. Unknown curves are taken as sRGB's."""
    if transfer == _GAMMA_22:
        return level**2.2
    if transfer == _PQ:  # SMPTE ST 2084, with paper white at 203 of its 10,000 nits
        root = level ** (1 / 78.84375)
        light = (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** 6.277395
        return light * 10_000 / 203
    if transfer == _HLG:  # BT.2100, with paper white at a level of 0.75
        bright = (np.exp((level - 0.55991073) / 0.17883277) + 0.28466892) / 12
        return (np.where(level <= 0.5, level**2 / 3, bright) / 0.265) ** 1.2
    return np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> NDArray[np.float64]:
    *colours, white = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*primaries, _D65)])
    columns = np.transpose(colours)
    return np.asarray(columns * np.linalg.solve(columns, white), np.float64)
