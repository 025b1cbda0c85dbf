"""The baseline that every other method must beat: a small square grey picture."""

import numpy as np

from photosorter.features.method import Encoder, Method, Vector
from photosorter.photos.pixels import Pixels

EDGE = 32


def encode(pixels: Pixels) -> Vector:
    """Brightness from 0 to 1, row by row: (1, EDGE * EDGE)."""
    from photosorter.opencv import cv2

    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    small = cv2.resize(grey, (EDGE, EDGE), interpolation=cv2.INTER_AREA)
    return (small.reshape(1, -1) / 255).astype(np.float16)


PIXELS = Method(
    name="pixels", version=1, side=320, dtype="float16", parts=1, load=lambda _: Encoder(encode)
)
