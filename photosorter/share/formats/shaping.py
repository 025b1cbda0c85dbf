"""Turning a copy, and giving it an exact shape without cutting anything off."""

import numpy as np

from photosorter.photos.pixels import Pixels, Wanted, shrink

# A crop's edges are rounded to pixels, so it may be this far from its shape.
_ROUNDING = 2
# A border around a full-size panorama would otherwise take gigabytes.
_LARGEST = 8192
# The border is the picture itself, enlarged from this many pixels across.
_BLUR = 24


def turned(pixels: Pixels, quarters: int) -> Pixels:
    """Clockwise."""
    return np.ascontiguousarray(np.rot90(pixels, -quarters))


def in_shape(pixels: Pixels, shape: float, side: int | None) -> Pixels:
    """With a blurred border where it is not `shape` times as wide as high, and at most `side`."""
    from photosorter.opencv import cv2

    height, width = pixels.shape[:2]
    wide, tall = max(width, round(height * shape)), max(height, round(width / shape))
    if max(wide - width, tall - height) <= _ROUNDING:
        return np.ascontiguousarray(pixels[: round(width / shape), : round(height * shape)])
    scale = min(1, (side or _LARGEST) / max(wide, tall))
    wide, tall = round(wide * scale), round(tall * scale)
    inner = max(1, int(max(height, width) * scale))
    pixels = shrink(pixels, Wanted(inner, inner))[:tall, :wide]
    colours = cv2.blur(cv2.resize(pixels, (_BLUR, _BLUR), interpolation=cv2.INTER_AREA), (7, 7))
    whole = np.asarray(cv2.resize(colours, (wide, tall), interpolation=cv2.INTER_CUBIC), np.uint8)
    top, left = (tall - pixels.shape[0]) // 2, (wide - pixels.shape[1]) // 2
    whole[top : top + pixels.shape[0], left : left + pixels.shape[1]] = pixels
    return whole
