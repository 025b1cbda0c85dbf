"""Which photos to ask the owner about."""

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.guess import Guesses
from photosorter.learn.space import Space


def questions(
    space: Space,
    answers: NDArray[np.int8],
    guesses: Guesses,
    count: int,
    allowed: NDArray[np.bool_],
) -> list[int]:
    order = np.argsort(np.abs(guesses.scores - 0.5).min(axis=1, initial=1), kind="stable")
    return [int(row) for row in order[allowed[order]][:count]]
