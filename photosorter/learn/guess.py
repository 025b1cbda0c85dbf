"""From answers to a guess for every photo and album."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.answers import Answer, Verdict
from photosorter.learn.rule import Rule, learn, log_odds
from photosorter.learn.space import Space
from photosorter.learn.vectors import Floats, Rows

Closer = Callable[[Rows], Mapping[int, NDArray[Any]]]

# The log odds that score 0.75. A logistic curve would pile most photos onto 0 and 1.
SPREAD = 6.0
# In log odds. A higher SURE lets fewer strays into an export, and leaves more to review.
UNSURE, SURE, STRICTEST = -2.0, 1.0, 6.0
# A closer look more often finds a pet than loses one, so doubt is centred below even odds.
DOUBT_CENTRE, DOUBT_WIDTH = -2.0, 8.0
CLOSER_SHARE, CLOSER_LEAST, CLOSER_MOST = 0.1, 10, 600
# Above 1, since what a closer look brings out of a photo, a still closer one would bring out more.
CLOSER_GAIN = 1.2
# What a near-copy of an answered photo is given at least, towards that answer.
TWIN = 8.0


def cuts(strictness: float) -> tuple[float, float]:
    """The scores from which a photo is unsure and sure, for a strictness from -1 to 1."""
    unsure, sure = _scores(np.array([UNSURE, SURE]) + STRICTEST * strictness)
    return float(unsure), float(sure)


@dataclass(frozen=True)
class Guesses:
    scores: Floats
    """(photos, albums), from 0 to 1; 0.5 is even odds. An answered photo is scored as far as
    possible without its own answer."""

    def verdicts(self, strictness: NDArray[np.floating] | None = None) -> NDArray[np.int8]:
        """A `Verdict` for each score; `strictness` has one value for each album."""
        levels = np.zeros(self.scores.shape[1]) if strictness is None else strictness
        unsure, sure = np.reshape([cuts(level) for level in levels], (-1, 2)).T
        passed = (self.scores >= unsure).astype(np.int8) + (self.scores >= sure)
        return np.asarray(passed + np.int8(Verdict.OUT), np.int8)


def guess(
    space: Space,
    answers: NDArray[np.int8],
    particular: NDArray[np.bool_] | None = None,
    closer: Closer | None = None,
) -> Guesses:
    """`answers` is (photos, albums) of `Answer`; `particular` marks albums of one particular pet.

    `closer` is called at most once, with the rows in most doubt first, and returns better
    vectors for any of them.
    """
    scores = np.zeros(answers.shape, np.float32)
    taught = np.flatnonzero((answers == Answer.YES).any(axis=0))
    if not len(taught):
        return Guesses(scores)
    narrow = np.zeros(answers.shape[1], bool) if particular is None else particular
    rules = [learn(space, answers[:, album], bool(narrow[album])) for album in taught]
    odds = log_odds(rules, space.points, space.regions)
    for column, rule, album in zip(odds.T, rules, taught, strict=True):
        _correct(column, rule, space.shots, answers[:, album])
    if closer is not None:
        _look_closer(odds, rules, space, answers[:, taught], closer)
    scores[:, taught] = _scores(odds)
    return Guesses(scores)


def _scores(odds: Floats) -> Floats:
    return np.asarray((1 + odds / (np.abs(odds) + SPREAD)) / 2, np.float32)


def _correct(odds: Floats, rule: Rule, shots: Rows, answers: NDArray[np.int8]) -> None:
    """Frames of one burst share their correction, and follow an answer given to one of them."""
    by_shot = np.zeros_like(odds)
    by_shot[shots[rule.rows]] = rule.corrections
    odds += by_shot[shots]
    said = np.sign(np.bincount(shots, answers, len(shots)))[shots]
    twins = (said != 0) & (answers == Answer.NONE)
    odds[twins] = said[twins] * np.maximum(said[twins] * odds[twins], TWIN)


def _look_closer(
    odds: Floats, rules: list[Rule], space: Space, answers: NDArray[np.int8], closer: Closer
) -> None:
    settled = np.isin(space.shots, space.shots[(answers != Answer.NONE).all(axis=1)])
    distance = np.where(answers == Answer.NONE, np.abs(odds - DOUBT_CENTRE), np.inf).min(axis=1)
    doubtful = np.flatnonzero((distance < DOUBT_WIDTH) & ~settled)
    budget = int(np.clip(CLOSER_SHARE * len(odds), CLOSER_LEAST, CLOSER_MOST))
    wanted = doubtful[np.argsort(distance[doubtful], kind="stable")[:budget]]
    seen = closer(wanted) if len(wanted) else {}
    if rows := [row for row in wanted.tolist() if row in seen]:
        before = log_odds(rules, space.points[rows], space.regions[:, rows])
        after = log_odds(rules, *space.place(np.stack([seen[row] for row in rows])))
        odds[rows] += CLOSER_GAIN * (after - before)
