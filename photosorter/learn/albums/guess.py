"""From answers to a guess for every photo and album."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer, Verdict
from photosorter.learn.albums.closer import Closer, look_closer, sharpened
from photosorter.learn.albums.lesson import lesson_for
from photosorter.learn.albums.rule import Rule, learn, log_odds
from photosorter.learn.albums.space import Space
from photosorter.learn.vectors import Floats, Rows

# The log odds that score 0.75. A logistic curve would pile most photos onto 0 and 1.
SPREAD = 6.0
# In log odds. A higher SURE lets fewer strays into an export, and leaves more to review.
UNSURE, SURE, STRICTEST = -2.0, 1.0, 6.0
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

    `closer` is called at most twice: before learning, and after it.
    """
    scores = np.zeros(answers.shape, np.float32)
    taught = np.flatnonzero((answers == Answer.YES).any(axis=0))
    if not len(taught):
        return Guesses(scores)
    narrow = np.zeros(answers.shape[1], bool) if particular is None else particular
    lessons = [lesson_for(space, answers[:, album], bool(narrow[album])) for album in taught]
    if closer is not None:
        lessons = sharpened(lessons, space, closer)
    rules = [learn(lesson) for lesson in lessons]
    odds = log_odds(rules, space.points, space.regions)
    for column, rule, album in zip(odds.T, rules, taught, strict=True):
        _correct(column, rule, space.shots, answers[:, album])
    if closer is not None:
        look_closer(odds, rules, space, answers[:, taught], closer)
    scores[:, taught] = _scores(odds)
    return Guesses(scores)


def _scores(odds: Floats) -> Floats:
    return np.asarray((1 + odds / (np.abs(odds) + SPREAD)) / 2, np.float32)


def _correct(odds: Floats, rule: Rule, shots: Rows, answers: NDArray[np.int8]) -> None:
    """Frames of one burst share their correction, and follow an answer given to one of them."""
    by_shot = np.zeros_like(odds)
    by_shot[shots[rule.rows]] = rule.odds - odds[rule.rows]
    odds += by_shot[shots]
    said = np.sign(np.bincount(shots, answers, len(shots)))[shots]
    twins = (said != 0) & (answers == Answer.NONE)
    odds[twins] = said[twins] * np.maximum(said[twins] * odds[twins], TWIN)
