"""Arrays of pixels, and shrinking and turning them. Naming the type loads no OpenCV."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]  # (height, width, channels)

# OpenCV's area filter is four times slower than its cubic one at odd ratios. Up to this ratio
# the cubic kernel still covers every pixel of the source; past it, fine patterns would alias.
_CUBIC_UP_TO = 1.25
# Bands of about this many pixels keep temporary copies small and each hold of the GIL short.
_BAND_PIXELS = 500_000
_FLIPS = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}  # EXIF orientation: OpenCV's flip code


@dataclass(frozen=True)
class Wanted:
    """A long side of `most` pixels; anything down to `least` will do where that saves work."""

    least: int
    most: int


def shrink(pixels: Pixels, wanted: Wanted) -> Pixels:
    """Antialiased, and never enlarged."""
    from photosorter.opencv import cv2

    while (side := max(pixels.shape[:2])) > wanted.most:
        height, width = pixels.shape[:2]
        if side // 2 >= wanted.least and min(height, width) > 1:
            # Exact halving has a fast path, worth the loss of an odd last row or column.
            pixels = pixels[: height - height % 2, : width - width % 2]
            size, method = (width // 2, height // 2), cv2.INTER_AREA
        else:
            ratio = side / wanted.most
            size = max(1, round(width / ratio)), max(1, round(height / ratio))
            method = cv2.INTER_CUBIC if ratio <= _CUBIC_UP_TO else cv2.INTER_AREA
        pixels = cast(Pixels, cv2.resize(pixels, size, interpolation=method))
    return pixels


def upright(pixels: Pixels, orientation: int) -> Pixels:
    """Apply an EXIF orientation, 1 to 8. The result is contiguous."""
    from photosorter.opencv import cv2

    turned = cv2.transpose(pixels) if orientation >= 5 else pixels
    if orientation in _FLIPS:
        turned = cv2.flip(turned, _FLIPS[orientation], None if turned is pixels else turned)
    return np.require(turned, np.uint8, ["C", "W"])


def bands(height: int, width: int, multiple: int = 1) -> list[slice]:
    """Rows in bands, each but the last a `multiple` of rows high."""
    rows = max(1, _BAND_PIXELS // (width * multiple)) * multiple
    return [slice(top, min(top + rows, height)) for top in range(0, height, rows)]
