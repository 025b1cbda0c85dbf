"""Answers that look like mistakes."""

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.guess import Guesses
from photosorter.learn.albums.tuning import TUNING

# With fewer, an odd example is as likely to be the first of a new kind.
LEAST_EXAMPLES = 4


def slips(guesses: Guesses, answers: NDArray[np.int8]) -> list[tuple[int, int]]:
    """The (row, album) of each yes or no that all else clearly contradicts, worst first.

    An implied no is never a slip, because albums may overlap.
    """
    against = -guesses.odds * np.sign(answers) * (answers != Answer.IMPLIED_NO)
    against[:, (answers == Answer.YES).sum(axis=0) <= LEAST_EXAMPLES] = 0
    rows, albums = np.nonzero(against > TUNING.slip)
    order = np.argsort(-against[rows, albums], kind="stable")
    return list(zip(rows[order].tolist(), albums[order].tolist(), strict=True))
