"""Cutting one region out of a picture, so that a small subject fills the network's view."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from photosorter.features.method import Floats, Vector
from photosorter.photos.pixels import Pixels

# The sides that are tried, as shares of the picture's, until one holds enough of the region.
SIDES, ENOUGH = (0.4, 0.55, 0.75), 0.6
# Lower keeps to the patches most like the region, which may be only a face.
LIKENESS_SPREAD = 0.1


def zoomed(pixels: Pixels, patches: Floats, region: Vector) -> Pixels:
    """`patches` is (rows, columns, width) over the picture; `region` a part of its vector."""
    direction = region.astype(np.float32)
    lengths = np.linalg.norm(patches, axis=2) * np.linalg.norm(direction)
    weights = np.exp(patches @ direction / np.maximum(lengths, 1e-9) / LIKENESS_SPREAD)
    grid = np.array(weights.shape)
    for side in SIDES:
        size = np.maximum(np.rint(side * grid), 1).astype(int)
        windows = sliding_window_view(weights, size.tolist())
        sums = windows.sum(axis=(2, 3))
        if sums.max() > ENOUGH * weights.sum():
            break
    corner = np.unravel_index(sums.argmax(), sums.shape)
    inner = (np.indices(size.tolist()) * windows[corner]).sum(axis=(1, 2)) / sums[corner]
    reach = size / 2 + 0.25
    centre = np.clip(corner + inner + 0.5, reach, grid - reach)
    top, left = np.floor((centre - reach) / grid * pixels.shape[:2]).astype(int)
    bottom, right = np.ceil((centre + reach) / grid * pixels.shape[:2]).astype(int)
    return pixels[top:bottom, left:right]
