"""From the network's tokens to the few numbers that are kept for a photo."""

import numpy as np

from photosorter.features.method import Floats, Vector

REGIONS = 4
DTYPE, PARTS = "int8", 1 + REGIONS
# Lower spends the regions on the main subject; higher leaves more for the rest of the picture.
ATTENTION_SPREAD = 0.15


def pool(whole: Floats, patches: Floats) -> Vector:
    """The class token, (width,), then regions of the patches, (rows, columns, width).

    Only each part's direction is kept.
    """
    parts = np.vstack([whole, _regions(_unit(whole), _unit(patches.reshape(-1, len(whole))))])
    peaks = np.maximum(np.abs(parts).max(axis=1, keepdims=True), 1e-9)
    vector: Vector = np.round(parts * (127 / peaks)).astype(DTYPE)
    return vector


def _regions(whole: Floats, patches: Floats) -> Floats:
    """A weighted k-means, so that a second or a small subject gets a vector of its own."""
    alike = np.maximum(patches @ patches.T, 0)
    # A patch counts for more if it is like the class token, and for less if many others repeat
    # it: a wide lawn then weighs no more than the small dog on it.
    repeats = np.square(np.square(alike)).sum(axis=1)
    weights = np.exp(patches @ whole / ATTENTION_SPREAD) / np.maximum(repeats, 1)
    covered, seeds = np.zeros(len(patches), np.float32), []
    for _ in range(REGIONS):
        seeds.append((np.maximum(alike, covered) @ weights).argmax())
        covered = np.maximum(covered, alike[seeds[-1]])
    centres = patches[seeds]
    for _ in range(2):
        members = (patches @ centres.T).argmax(axis=1) == np.arange(REGIONS)[:, None]
        centres = _unit((members * weights) @ patches)
    return centres


def _unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return units
