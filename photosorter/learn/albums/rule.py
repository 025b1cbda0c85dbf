"""One album's rule: a linear score of the whole photo and of its best region."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.album_reach import breadth_of
from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.lesson import Lesson
from photosorter.learn.albums.probabilities import between, error_rates, posterior, sigmoid
from photosorter.learn.vectors import Floats, Rows, unit

# What each kind of label weighs. Heavier answers correct faster, and spread a slip further.
ANSWERED, IMPLIED, GUESSED = 4.0, 3.0, 0.5
PENALTY, INTERCEPT = 0.1, 0.5
# Higher finds more second and small pets, and tells look-alikes apart less well, so a fine album
# gets only a share of it.
REGION_GAIN, FINE_REGION_SHARE = 0.8, 0.1
# A fine album is a small target for a linear rule, so the photos guessed for it count for more.
FINE_GUESSED = 3.0
# How far below even odds a broad album takes in more photos. Higher also takes in wolves.
WELCOME = 0.3
# In log odds: once review has shown the album's edge, what was only welcomed has to earn its place.
WARINESS, REVIEWED = 0.7, 25
# A line cannot follow a cluster's outline, so for the photos that a fine album learned from, this
# share of the score is the neighbourhoods' own.
DIRECT = 0.6
# In log odds. Neighbours can outvote an unusual pose, but not so far that review never asks of it.
ODD_ONE = -3.0
# What is believed of the slope from scores to log odds, before the answers test it.
LIKELY_SLOPE, SLOPE_SPREAD = 2.0, 0.8
# Review digs up a broad album's few mistakes, which must not put all its other photos in doubt.
LEAST_SLOPE = 1.7
# From this many answers, the test of the slope alone keeps weak features honest.
PLENTY = 200
# A floor on the curvature, which keeps a step short where the rule is sure of a photo and wrong.
SETTLED = 5e-3


@dataclass(frozen=True)
class Rule:
    """Gives the log odds that a photo is in the album."""

    whole: Floats
    region: Floats
    bias: float
    typical: Floats
    """The direction of the average region of its photos."""
    fineness: float
    rows: Rows
    """The photos that it learned from."""
    odds: Floats
    """For each of `rows`, better log odds than the linear score: without the pull of the photo's
    own label, and with what its neighbours say."""


def log_odds(rules: list[Rule], points: Floats, regions: Floats) -> Floats:
    """(photos, rules), in one pass over the photos."""
    wholes: Floats = points @ np.stack([rule.whole for rule in rules], axis=1)
    best: Floats = (regions @ np.stack([rule.region for rule in rules], axis=1)).max(axis=0)
    return np.asarray(
        wholes + best + np.array([rule.bias for rule in rules], np.float32), np.float32
    )


def learn(lesson: Lesson) -> Rule:
    breadth = breadth_of(lesson)
    known, width = lesson.answers != Answer.NONE, lesson.points.shape[1]
    targets = np.where(known, lesson.answers > 0, breadth.chances)
    weights = np.where(lesson.answers == Answer.IMPLIED_NO, IMPLIED, ANSWERED).astype(np.float32)
    weights[~known] = GUESSED * max(breadth.trust, 0.1) * between(1, FINE_GUESSED, lesson.fineness)
    gain = REGION_GAIN * between(1, FINE_REGION_SHARE, lesson.fineness)

    def features_for(telling: Floats) -> Floats:
        best = lesson.regions[(lesson.regions @ telling).argmax(axis=0), np.arange(len(known))]
        constant = np.full((len(known), 1), INTERCEPT, np.float32)
        return np.hstack([lesson.points, gain * best, constant])

    typical = lesson.regions.mean(axis=0)
    features = features_for(targets @ typical / targets.sum() - typical.mean(axis=0))
    start = np.zeros(features.shape[1], np.float32)
    solution, left_out = _logistic(features, targets, weights, start, steps=4)
    # The regions now show second and small pets that the groups of whole photos left out.
    newcomers = np.maximum(sigmoid(2 * (left_out + WELCOME)) - targets, 0) * ~known
    targets += newcomers * (1 - lesson.fineness) * breadth.trust
    features = features_for(solution[width:-1])
    solution, left_out = _logistic(features, targets, weights, solution, steps=2)

    tested = _slope(left_out[known], lesson.answers[known])
    early = breadth.trust * max(tested, between(LEAST_SLOPE, 0, lesson.fineness))
    slope = between(early, tested, min(float(known.sum()) / PLENTY, 1) ** 2)
    wariness = between(WARINESS, 0, lesson.fineness) * min(float(known.sum()) / REVIEWED, 1) ** 2
    odds = slope * left_out - wariness
    voted = 1 + 4 * np.arctanh(0.998 * (2 * breadth.chances - 1))  # twice the log odds, bounded
    voted = np.maximum(voted, np.minimum(odds, ODD_ONE))
    odds += DIRECT * lesson.fineness * breadth.trust * ~known * (voted - odds)
    return Rule(
        whole=slope * solution[:width],
        region=slope * gain * solution[width:-1],
        bias=slope * INTERCEPT * float(solution[-1]) - wariness,
        typical=unit(targets @ typical),
        fineness=lesson.fineness,
        rows=lesson.rows,
        odds=np.asarray(odds, np.float32),
    )


def _logistic(
    features: Floats, targets: Floats, weights: Floats, solution: Floats, steps: int
) -> tuple[Floats, Floats]:
    """Newton's method, and each row's score as it would be had the row been left out."""
    penalty = PENALTY * np.eye(len(solution), dtype=np.float32)
    for step in range(steps):
        chances = sigmoid(features @ solution)
        variance = chances * (1 - chances)
        curvature = weights * np.maximum(variance, SETTLED)
        # Settled photos are many and matter little, so for speed one stands for four.
        counts = np.where(variance > 4 * SETTLED, 1, 4 * (np.arange(len(targets)) % 4 == 0))
        scaled = (
            features[counts > 0] * np.sqrt(curvature * counts, dtype=np.float32)[counts > 0, None]
        )
        hessian = scaled.T @ scaled + penalty
        gradient = (weights * (targets - chances)) @ features - PENALTY * solution
        if step < steps - 1:
            solution = solution + np.linalg.solve(hessian, gradient)
    inverse = np.linalg.inv(hessian)
    solution = solution + inverse @ gradient
    scores = features @ solution
    reach = np.einsum("ij,ij->i", features @ inverse, features)
    pull = weights * (targets - sigmoid(scores)) * reach / np.maximum(1 - reach * curvature, 0.05)
    return solution, scores - pull


def _slope(scores: Floats, answers: NDArray[np.int8]) -> float:
    """The factor that makes left-out scores honest about the answers."""
    slopes = np.geomspace(0.05, 6, 25, dtype=np.float32)
    errors = error_rates(answers) / 4
    right = sigmoid(slopes[:, None] * scores * np.sign(answers))
    fit = np.log(errors + (1 - 2 * errors) * right).sum(axis=1)
    return float(posterior(fit - (np.log(slopes / LIKELY_SLOPE) / SLOPE_SPREAD) ** 2 / 2) @ slopes)
