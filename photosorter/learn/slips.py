"""Answers that look like mistakes."""

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.answers import Answer
from photosorter.learn.guess import guess
from photosorter.learn.space import Space

# How far past even odds the score must lie, against the answer. Lower finds more slips, and also
# doubts right answers about hard photos.
AGAINST = 0.25
# With fewer, an odd example is as likely to be the first of a new kind.
LEAST_EXAMPLES = 4


def slips(space: Space, answers: NDArray[np.int8]) -> list[tuple[int, int]]:
    """The (row, album) of each yes or no that the other answers clearly contradict, worst first.

    An implied no is never a slip, because albums may overlap.
    """
    against = (0.5 - guess(space, answers).scores) * np.sign(answers)
    against[answers == Answer.IMPLIED_NO] = 0
    against[:, (answers == Answer.YES).sum(axis=0) < LEAST_EXAMPLES] = 0
    rows, albums = np.nonzero(against > AGAINST)
    order = np.argsort(-against[rows, albums], kind="stable")
    return list(zip(rows[order].tolist(), albums[order].tolist(), strict=True))
