"""Answers that look like mistakes."""

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.closer import Closer
from photosorter.learn.albums.guess import guess
from photosorter.learn.albums.space import Space
from photosorter.learn.vectors import Floats

# How far past even odds the score must lie, against the answer. Lower finds more slips, and also
# doubts right answers about hard photos.
AGAINST = 0.27
# With fewer, an odd example is as likely to be the first of a new kind.
LEAST_EXAMPLES = 4


def slips(
    space: Space, answers: NDArray[np.int8], closer: Closer | None = None
) -> list[tuple[int, int]]:
    """The (row, album) of each yes or no that the other answers clearly contradict, worst first.

    An implied no is never a slip, because albums may overlap. A closer look clears a small pet.
    """
    against = _against(guess(space, answers).scores, answers)
    suspects = against.max(axis=1, keepdims=True, initial=0) > 0
    if not suspects.any():
        return []
    # A slip draws the album towards itself, so the suspects are judged again without their answers.
    others = np.where(suspects, np.int8(Answer.NONE), answers)
    against = _against(guess(space, others, closer=closer).scores, answers) * suspects
    against[:, (others == Answer.YES).sum(axis=0) < LEAST_EXAMPLES] = 0
    rows, albums = np.nonzero(against > AGAINST)
    order = np.argsort(-against[rows, albums], kind="stable")
    return list(zip(rows[order].tolist(), albums[order].tolist(), strict=True))


def _against(scores: Floats, answers: NDArray[np.int8]) -> Floats:
    against: Floats = (0.5 - scores) * np.sign(answers) * (answers != Answer.IMPLIED_NO)
    return against
