"""One album's rule: a linear score of the whole photo and of its best region."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.answers import Answer
from photosorter.learn.breadth import error_rates, members, posterior, sigmoid
from photosorter.learn.lesson import Lesson, lesson_for
from photosorter.learn.space import Floats, Rows, Space

# What each kind of label weighs. Heavier answers correct faster, and spread a slip further.
ANSWERED, IMPLIED, GUESSED = 4.0, 1.0, 0.5
PENALTY, NEWTON_STEPS = 0.1, 5
# Higher finds more second and small pets, and tells look-alikes apart less well.
REGION_GAIN = 0.5
# What is believed of the scores before the answers test them.
LIKELY_SLOPE, SLOPE_SPREAD, SHIFT_SPREAD = 2.0, 0.8, 1.0
SHARP = 1
TMIN = 0.1


@dataclass(frozen=True)
class Rule:
    """Gives log odds that a photo is in the album."""

    whole: Floats
    region: Floats
    bias: float
    rows: Rows
    """The photos that it learned from."""
    corrections: Floats
    """For each of `rows`, what takes the pull of its own label out of its score."""


def log_odds(rules: list[Rule], points: Floats, regions: Floats) -> Floats:
    """(photos, rules), in one pass over the photos."""
    wholes: Floats = points @ np.stack([rule.whole for rule in rules], axis=1)
    best: Floats = (regions @ np.stack([rule.region for rule in rules], axis=1)).max(axis=0)
    return wholes + best + np.array([rule.bias for rule in rules], np.float32)


def learn(space: Space, answers: NDArray[np.int8], particular: bool = False) -> Rule:
    """`answers` is one album's column, with at least one yes."""
    lesson = lesson_for(space, answers)
    chances, trust = members(lesson, particular)
    chances = np.clip(chances, 0, 1)
    chances = chances**SHARP / (chances**SHARP + (1 - chances) ** SHARP)
    return _fit(lesson, chances, trust)


def _fit(lesson: Lesson, chances: Floats, trust: float) -> Rule:
    known = lesson.answers != Answer.NONE
    targets = np.where(known, lesson.answers > 0, chances)
    weights = np.select(
        [~known, lesson.answers == Answer.IMPLIED_NO],
        [GUESSED * max(trust, TMIN), IMPLIED],
        ANSWERED,
    ).astype(np.float32)
    typical = lesson.regions.mean(axis=0)
    telling = targets @ typical / targets.sum() - typical.mean(axis=0)
    best = lesson.regions[(lesson.regions @ telling).argmax(axis=0), np.arange(len(targets))]
    features = np.hstack([lesson.points, REGION_GAIN * best])
    solution, left_out = _logistic(features, targets, weights)
    slope, shift = _calibrate(left_out[known], lesson.answers[known], trust)
    width = lesson.points.shape[1] - 1
    return Rule(
        whole=slope * solution[:width],
        region=slope * REGION_GAIN * solution[width + 1 :],
        bias=slope * (float(solution[width] * lesson.points[0, -1]) + shift),
        rows=lesson.rows,
        corrections=slope * (left_out - features @ solution),
    )


def _logistic(features: Floats, targets: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Logistic regression, and each row's score as it would be had the row been left out."""
    solution = np.zeros(features.shape[1], np.float32)
    penalty = PENALTY * np.eye(len(solution), dtype=np.float32)
    for _ in range(NEWTON_STEPS):
        chances = sigmoid(features @ solution)
        curvature = weights * np.maximum(chances * (1 - chances), 1e-3)
        scaled = features * np.sqrt(curvature)[:, None]
        hessian = scaled.T @ scaled + penalty
        slope = (weights * (targets - chances)) @ features - PENALTY * solution
        solution += np.linalg.solve(hessian, slope)
    scores = features @ solution
    reach = np.einsum("ij,ij->i", features @ np.linalg.inv(hessian), features)
    pull = weights * (targets - sigmoid(scores)) * reach / np.maximum(1 - reach * curvature, 0.05)
    return solution, scores - pull


def _calibrate(scores: Floats, answers: NDArray[np.int8], trust: float) -> tuple[float, float]:
    """The slope and shift that make left-out scores honest about the answers."""
    slopes = np.geomspace(0.1, 6, 13, dtype=np.float32)[:, None]
    shifts = np.linspace(-3, 3, 25, dtype=np.float32)
    errors = error_rates(answers) / 2
    right = sigmoid(slopes[..., None] * ((scores + shifts[:, None]) * np.sign(answers)))
    surprise = (np.log(slopes / LIKELY_SLOPE) / SLOPE_SPREAD) ** 2 + (shifts / SHIFT_SPREAD) ** 2
    belief = posterior(np.log(errors + (1 - errors) * right).sum(axis=2) - surprise / 2)
    # Plenty of answers speak for themselves.
    trust = max(trust, min(len(answers) / 200, 1), 0.01)
    return trust * float((belief * slopes).sum()), float((belief * shifts).sum())
