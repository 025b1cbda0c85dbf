"""Small facts about a picture at scan size: which one it is, how sharp, and its rough look."""

import numpy as np

from photosorter.opencv import cv2
from photosorter.photos.decode import Picture
from photosorter.photos.pixels import Pixels
from photosorter.photos.read import digest

SKETCH_SIDE = 8
_SHARPNESS_SIDE = 320  # the least that a scan decodes, so that every format is judged alike
_CELLS = 4  # a side: small enough to find a sharp pet against a blurred background


def fingerprint(picture: Picture) -> bytes:
    """32 bytes that survive rewritten tags, and no change to the pixels.

    Compare only pictures that were decoded with the same arguments.
    """
    size = sorted((picture.width, picture.height))
    return digest(repr(size).encode() + (picture.stored_hash or picture.pixels.tobytes()))


def sharpness(pixels: Pixels) -> float:
    """Fine detail in the sharpest quarter of the picture, against its contrast. More is sharper."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    scale = _SHARPNESS_SIDE / max(grey.shape)
    height, width = (max(1, round(side * scale / _CELLS)) * _CELLS for side in grey.shape)
    grey = cv2.resize(grey, (width, height), interpolation=cv2.INTER_CUBIC)
    edges = cv2.Laplacian(grey, cv2.CV_32F)
    cells = cv2.resize(edges * edges, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)
    detail = np.sqrt(np.sort(cells, axis=None)[-_CELLS:].mean())
    # The constant keeps the noise of a dark, flat frame from passing as detail.
    return float(detail / (cv2.meanStdDev(grey)[1].item() + 16))


def sketch(pixels: Pixels) -> bytes:
    """The picture squashed to (8, 8, 3) RGB: 192 bytes."""
    # By way of a multiple of the size, because the area filter is fast only at whole ratios.
    between = cv2.resize(pixels, (SKETCH_SIDE * 16,) * 2)
    return cv2.resize(between, (SKETCH_SIDE,) * 2, interpolation=cv2.INTER_AREA).tobytes()
