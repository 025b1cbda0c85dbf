"""The few photos that one album is learned from, however many the folder holds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.space import Space
from photosorter.learn.vectors import Floats, Rows, unit

# Each of these trades the time of a click against detail: an even sample of the folder, the
# photos nearest to the examples, and the answers of each sign.
EVEN, NEAREST, MOST_ANSWERS = 1000, 100, 800
# Where the examples' likeness to each other, plus a bonus for rivals, turns from what a kind of
# thing shows to what a breed or an individual shows; and the width of the turn.
FINE, FINE_TURN = 0.595, 0.12
# The bonus when others of the examples' kind were refused, and the share of it that is assumed.
RIVAL_WEIGHT, LEAST_RIVAL = 0.28, 0.3
GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class Lesson:
    rows: Rows
    points: Floats
    regions: Floats
    answers: NDArray[np.int8]
    counts: Floats
    """How many of the folder's shots each row stands for."""
    plain: Floats
    """As in the space."""
    particular: bool
    """The owner says that the album is one particular pet."""

    @property
    def nearness(self) -> Floats:
        """How like the examples each row is."""
        return np.asarray(self.points @ self.points[self.answers > 0].mean(axis=0), np.float32)

    @cached_property
    def fineness(self) -> float:
        """0 for a kind of thing, 1 for one among others like it.

        It is high when the examples are much alike, and more of their kind have been refused.
        """
        if self.particular or self.answers.all():  # a group needs unanswered photos
            return 1.0
        yes, no = self.answers > 0, self.answers < 0
        kinds = unit(self.regions.mean(axis=0)) if self.regions.size else self.points
        likeness = kinds[no] @ kinds[yes].mean(axis=0) / max(_alike(kinds[yes]), 0.01)
        # The second nearest, as the nearest may be a slip.
        rival = np.clip(np.sort(np.append(likeness, [0, 0]))[-2], LEAST_RIVAL, 1)
        sign = _alike(self.points[yes]) + RIVAL_WEIGHT * rival
        return float(np.clip(0.5 + (sign - FINE) / FINE_TURN, 0, 1))


def lesson_for(space: Space, answers: NDArray[np.int8], particular: bool) -> Lesson:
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
    yes, no = _hardest(yes, -nearness), _hardest(no, nearness)
    rows = np.concatenate([yes, no, drawn])
    counts = np.maximum(1 / chance[rows], 1).astype(np.float32)
    points, regions = space.points[rows], space.regions[:, rows]
    return Lesson(rows, points, regions, answers[rows], counts, space.plain, particular)


def _alike(points: Floats) -> float:
    """The mean likeness of all pairs."""
    pairs = np.square(points.sum(axis=0)).sum() - np.square(points).sum()
    return float(pairs / max(len(points) * (len(points) - 1), 1))


def _one_a_shot(space: Space, rows: Rows) -> Rows:
    return rows[np.unique(space.shots[rows], return_index=True)[1]]


def _hardest(rows: Rows, hardness: Floats) -> Rows:
    """A fair sample first, then those that are most likely to be corrections."""
    fair, rest = np.split(rows, [MOST_ANSWERS // 2])
    return np.concatenate([fair, rest[np.argsort(-hardness[rest])[: MOST_ANSWERS // 2]]])
