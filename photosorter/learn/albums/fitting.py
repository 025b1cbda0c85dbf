"""Fitting a smooth function to the answers, as every kind of album does."""

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.space import Space
from photosorter.learn.albums.tuning import TUNING
from photosorter.learn.vectors import Floats, Rows, unit


def taught(space: Space, answers: NDArray[np.int8], most: int) -> tuple[Rows, Rows]:
    """A fair sample of an album's examples, and the refused photos that are most like them."""
    yes, no = space.one_a_shot(answers > 0)[:most], space.one_a_shot(answers < 0)
    if len(no) > most:
        no = no[np.argsort(-space.points[no] @ space.points[yes].sum(axis=0))[:most]]
    return yes, no


def nearness(points: Floats, others: Floats) -> Floats:
    """(points, others): 1 for the same photo, and nearly 0 for unrelated ones."""
    return np.asarray(np.exp((points @ others.T - 1) / TUNING.reach), np.float32)


def fit(alike: Floats, targets: Floats, answers: NDArray[np.int8]) -> tuple[Floats, Floats]:
    """Kernel ridge regression: each answer's weight, and what the others predict for it."""
    slack = np.where(answers == Answer.IMPLIED_NO, TUNING.implied_slack, TUNING.slack)
    inverse = np.linalg.inv(alike + np.diag(slack.astype(np.float32)))
    weights = inverse @ targets
    return weights, targets - weights / inverse.diagonal()


def likeness_to_the_rest(points: Floats, examples: Floats) -> Floats:
    """Each example's likeness to the mean of the others. `points` is (examples, ..., width)."""
    others = examples.sum(axis=0) - examples
    others /= np.maximum(np.linalg.norm(others, axis=1, keepdims=True), 1e-6)
    return np.asarray(np.einsum("i...w,iw->i...", points, others), np.float32)


def short_of_sure(odds: Floats) -> Floats:
    """The same order, but none reaches sure at the usual strictness."""
    return np.asarray(TUNING.sure - np.logaddexp(0.1, TUNING.sure - odds), np.float32)


def ceilings(space: Space, answers: NDArray[np.int8]) -> Floats:
    """(albums, photos): a photo is not sure if it lies far beyond the examples' own spread.

    Five shots of one room say little about what else the album holds.
    """
    means = np.zeros((answers.shape[1], space.points.shape[1]), np.float32)
    floors = np.zeros((len(means), 1), np.float32)
    for album, own in enumerate(answers.T):
        examples = space.points[space.one_a_shot(own > 0)[: TUNING.compared]]
        # One example says too little of the spread to rule a photo out.
        means[album], floors[album] = examples.mean(axis=0), TUNING.unsure * (2 - 1 / len(examples))
    spreads = np.maximum(1 - np.linalg.norm(means, axis=1), TUNING.least_spread)
    within = TUNING.spreads * spreads[:, None] / np.maximum(1 - unit(means) @ space.points.T, 1e-3)
    return np.asarray(floors + (TUNING.sure - floors) * np.square(within), np.float32)
