"""The probabilities that the steps of the learner share."""

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer
from photosorter.learn.vectors import Floats

# How often an answer goes against the true album. Albums overlap, so an implied no often does.
SLIP, OVERLAP = 0.05, 0.25
# Only about this many examples are a free choice from the album. Later ones come from its edge.
FREE_CLICKS = 5


def sigmoid(odds: Floats) -> Floats:
    return np.asarray((1 + np.tanh(odds / 2)) / 2, np.float32)


def between(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


def freedom(examples: int) -> float:
    """How far so many examples can be taken for a fair sample of their album, from 0 to 1."""
    return min(FREE_CLICKS / examples, 1) ** 2


def error_rates(answers: NDArray[np.int8]) -> Floats:
    return np.where(answers == Answer.IMPLIED_NO, OVERLAP, SLIP).astype(np.float32)


def posterior(evidence: Floats) -> Floats:
    odds: Floats = np.exp(evidence - evidence.max())
    return odds / np.float32(odds.sum())
