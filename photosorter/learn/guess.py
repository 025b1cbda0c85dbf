"""From answers to a guess for every photo and album."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.answers import Answer, Verdict
from photosorter.learn.space import Space

Closer = Callable[[NDArray[np.intp]], Mapping[int, NDArray[Any]]]


def cuts(strictness: float) -> tuple[float, float]:
    """The scores from which a photo is unsure and sure, for a strictness from -1 to 1."""
    return 0.3 + 0.25 * strictness, 0.6 + 0.3 * strictness


@dataclass(frozen=True)
class Guesses:
    scores: NDArray[np.float32]
    """(photos, albums), from 0 to 1."""

    def verdicts(self, strictness: NDArray[np.floating] | None = None) -> NDArray[np.int8]:
        """A `Verdict` for each score; `strictness` has one value for each album."""
        levels = np.zeros(self.scores.shape[1]) if strictness is None else strictness
        unsure, sure = np.reshape([cuts(level) for level in levels], (-1, 2)).T
        passed = (self.scores >= unsure).astype(np.int8) + (self.scores >= sure)
        return passed + np.int8(Verdict.OUT)


def guess(
    space: Space,
    answers: NDArray[np.int8],
    particular: NDArray[np.bool_] | None = None,
    closer: Closer | None = None,
) -> Guesses:
    scores = np.zeros(answers.shape, np.float32)
    for album, column in enumerate(answers.T):
        if (column == Answer.YES).any():
            centre = space.points[column == Answer.YES].mean(axis=0)
            scores[:, album] = np.clip(2 * space.points @ centre / np.linalg.norm(centre), 0, 1)
    return Guesses(scores)
