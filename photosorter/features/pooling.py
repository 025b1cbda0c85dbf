"""From the network's tokens to the few numbers that are kept for a photo."""

import numpy as np
from numpy.typing import NDArray

from photosorter.features.method import Vector

DTYPE, PARTS = "int8", 2


def pool(whole: NDArray[np.float32], patches: NDArray[np.float32]) -> Vector:
    parts = np.stack([whole, patches.mean(axis=(0, 1))])
    return np.round(parts * (127 / np.abs(parts).max(axis=1, keepdims=True))).astype(DTYPE)
