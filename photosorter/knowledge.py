"""What the default method knows of a photo before any answer, and how its vector carries that."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Log odds are stored in a byte, in steps of one part in this many.
_STEPS = 8


class Head(IntEnum):
    CATS = 0
    DOGS = 1
    PEOPLE = 2
    DOCUMENTS = 3
    """Screenshots too."""
    PORTRAITS = 4
    """A person is what the photo is of, and not merely in it."""


PETS = [Head.CATS, Head.DOGS]


def with_odds(parts: NDArray[np.int8], odds: NDArray[np.float32]) -> NDArray[np.int8]:
    """A vector's (parts, width), and one more part that starts with the heads' log odds."""
    last = np.zeros_like(parts[:1])
    last[0, : len(Head)] = np.clip(np.rint(odds * _STEPS), -127, 127)
    return np.vstack([parts, last])


def odds_in(vectors: NDArray[Any]) -> NDArray[np.float32]:
    """From (..., parts, width) to (..., heads)."""
    return np.asarray(vectors[..., -1, : len(Head)] / np.float32(_STEPS), np.float32)
