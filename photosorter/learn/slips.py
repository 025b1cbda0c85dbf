"""Answers that look like mistakes."""

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.answers import Answer
from photosorter.learn.guess import guess
from photosorter.learn.space import Space


def slips(space: Space, answers: NDArray[np.int8]) -> list[tuple[int, int]]:
    odd = (answers == Answer.NO) & (guess(space, answers).scores > 0.95)
    return [(int(row), int(album)) for row, album in np.argwhere(odd)]
