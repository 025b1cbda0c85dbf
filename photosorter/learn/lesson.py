"""The few photos that one album is learned from, however many the folder holds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.answers import Answer
from photosorter.learn.space import Space
from photosorter.learn.vectors import Floats, Rows

# Each of these trades the time of a click against detail: an even sample of the folder, the
# photos nearest to the examples, and the answers of each sign.
EVEN, NEAREST, MOST_ANSWERS = 1000, 100, 800
GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class Lesson:
    rows: Rows
    points: Floats
    regions: Floats
    answers: NDArray[np.int8]
    counts: Floats
    """How many of the folder's shots each row stands for."""
    basis: Floats
    """The points and an intercept, turned so that the columns are uncorrelated. Ridge regression
    of any strength is then one gain for each column."""
    energies: Floats
    """Each column's sum of squares."""


def lesson_for(space: Space, answers: NDArray[np.int8]) -> Lesson:
    """`answers` is one album's column, with at least one yes.

    A burst counts once: its frames would vouch for each other, and pass for a kind of photo.
    """
    everyone = np.arange(len(answers))
    yes, no = (_one_a_shot(space, np.flatnonzero(sign * answers > 0)) for sign in (1, -1))
    nearness = space.points @ space.points[yes].mean(axis=0)
    is_open = space.shots == everyone
    is_open[space.shots[answers != Answer.NONE]] = False
    ranked = everyone[is_open][np.argsort(-nearness[is_open])]
    # Thinning by rank sees an album of twenty photos as well as one of fifty thousand.
    chance = np.ones(len(answers))
    chance[ranked] = np.maximum(NEAREST / np.arange(1, len(ranked) + 1), EVEN / max(len(ranked), 1))
    drawn = everyone[is_open & (everyone * GOLDEN % 1 < chance)]
    rows = np.concatenate([_hardest(yes, -nearness), _hardest(no, nearness), drawn])
    points = space.points[rows]
    padded = np.pad(points, ((0, 0), (0, 1)), constant_values=0.5)
    energies, axes = np.linalg.eigh(padded.T @ padded)
    counts = np.maximum(1 / chance[rows], 1).astype(np.float32)
    return Lesson(
        rows, points, space.regions[:, rows], answers[rows], counts, padded @ axes, energies
    )


def _one_a_shot(space: Space, rows: Rows) -> Rows:
    return rows[np.unique(space.shots[rows], return_index=True)[1]]


def _hardest(rows: Rows, hardness: Floats) -> Rows:
    """A fair sample first, then those that are most likely to be corrections."""
    fair, rest = np.split(rows, [MOST_ANSWERS // 2])
    return np.concatenate([fair, rest[np.argsort(-hardness[rest])[: MOST_ANSWERS // 2]]])
