"""What can be worked out about a set of photos before any answer."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Space:
    points: NDArray[np.float32]


def prepare(vectors: NDArray[Any]) -> Space:
    """`vectors` is (photos, parts, width), in an order that makes any prefix a fair sample."""
    points = vectors[:, 0].astype(np.float32)
    return Space(points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-9))
