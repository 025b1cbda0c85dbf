"""Comparing photos by the direction of their vectors, whatever method made them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[Any]
"""(photos, width) of any dtype and length: what describes each photo as a whole."""
Floats = NDArray[np.float32]
Rows = NDArray[np.intp]

# Rows that are turned to floats at once, so that a large library is never copied whole.
CHUNK = 4096


def unit(vectors: Vectors) -> Floats:
    """Each row at length 1. A row of zeros stays so, and is like nothing."""
    rows = np.array(vectors, np.float32)
    rows /= np.maximum(np.sqrt(np.einsum("...i,...i", rows, rows)), 1e-12)[..., None]
    return rows


def chunks(vectors: Vectors) -> list[Vectors]:
    """Views of consecutive rows: at least one, so that results can always be concatenated."""
    return np.split(vectors, range(CHUNK, len(vectors), CHUNK))


def sample(vectors: Vectors, most: int) -> Floats:
    """At most `most` rows at length 1, and the same ones every time."""
    return unit(vectors[np.random.default_rng(0).permutation(len(vectors))[:most]])


def sigmoid(odds: Floats) -> Floats:
    """From log odds to chances."""
    return np.asarray((1 + np.tanh(odds / 2)) / 2, np.float32)
