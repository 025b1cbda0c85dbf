"""Which photos to ask the owner about."""

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.guess import Guesses
from photosorter.learn.albums.space import Space
from photosorter.learn.vectors import Floats, Rows

# More candidates find rarer things, at a cost that grows with their square.
CANDIDATES, MOST_ANSWERED = 600, 2000
# How far from even odds, in score, doubt halves. Doubt about a photo that would be exported counts
# for more, as a stray is worse than a miss.
HALF_DOUBT, STRAY = 0.17, 4.0
# In an album larger than this, one mistake matters less, and so does doubt.
SMALL_ALBUM = 80


def questions(
    space: Space,
    answers: NDArray[np.int8],
    guesses: Guesses,
    count: int,
    allowed: NDArray[np.bool_],
) -> list[int]:
    """Up to `count` rows, the most useful first, and no two of one burst.

    A good question is in doubt, is like many others in doubt, and is unlike what has been answered.
    """
    answered = np.flatnonzero(answers.any(axis=1))
    spent = np.isin(space.shots, space.shots[answered])
    free = np.flatnonzero(allowed & ~spent)
    free = free[np.unique(space.shots[free], return_index=True)[1]]
    if not len(free):
        return []
    doubt, asked = _doubt(answers, guesses, free, answered)
    each = max(CANDIDATES, count) // len(asked) + 1
    best = np.unique([_highest(column, each) for column in doubt])
    rows, doubt = free[best], doubt[:, best]

    points = space.points[rows]
    alike = np.clip(points @ points.T, 0, 1)
    teaches = np.square(np.square(alike))
    covered = (points @ space.points[answered[:MOST_ANSWERED]].T).max(axis=1, initial=0)
    chosen: list[int] = []
    for _ in range(min(count, len(rows))):
        left = doubt * (1 - np.minimum(covered, 1) ** 2)
        worth = left * np.sqrt(left @ teaches) / asked[:, None]
        worth[:, chosen] = -1
        topic, pick = np.unravel_index(worth.argmax(), worth.shape)
        chosen.append(int(pick))
        asked[topic] += 1
        covered = np.maximum(covered, alike[pick])
    return [int(row) for row in rows[chosen]]


def _doubt(
    answers: NDArray[np.int8], guesses: Guesses, free: Rows, answered: Rows
) -> tuple[Floats, Floats]:
    """For each topic: the doubt about each free row, and how many answers it has had.

    The topics are the albums that have examples and, while one has none, the search for them.
    """
    taught = (answers[answered] == Answer.YES).any(axis=0)
    margins = guesses.scores[free].T[taught] - 0.5
    doubt = (1 + (STRAY - 1) * (margins > 0)) / (1 + np.square(margins / HALF_DOUBT)) ** 2
    doubt /= np.maximum((margins > 0).sum(axis=1, keepdims=True) / SMALL_ALBUM, 1)
    about = (answers[answered] == Answer.YES) | (guesses.scores[answered] > 0.25)
    asked = about.sum(axis=0)[taught]
    if not (len(taught) and taught.all()):
        # Falling ever so slightly, so that the candidates are the first rows: a fair sample.
        doubt = np.vstack([doubt, np.linspace(1, 0.999, len(free))])
        asked = np.append(asked, 1 + len(answered))
    return doubt.astype(np.float32), asked.astype(np.float32)


def _highest(values: Floats, count: int) -> Rows:
    count = min(count, len(values))
    return np.argpartition(-values, count - 1)[:count]
