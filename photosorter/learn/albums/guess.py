"""From answers to a guess for every photo and album."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer, Verdict
from photosorter.learn.albums.built_in import built_in_odds, corrected
from photosorter.learn.albums.closer import Closer
from photosorter.learn.albums.fitting import ceilings, short_of_sure
from photosorter.learn.albums.from_clicks import odds_from_clicks
from photosorter.learn.albums.natures import Nature, Scope
from photosorter.learn.albums.space import Space
from photosorter.learn.albums.things import odds_for_things
from photosorter.learn.albums.tuning import TUNING
from photosorter.learn.albums.which_one import odds_for_one
from photosorter.learn.vectors import Floats

# The log odds that score 0.75. A logistic curve would pile most photos onto 0 and 1.
SPREAD = 6.0
# The odds of a photo that has not been compared with an album's description.
UNSEEN = -100.0


def scores_of(odds: Floats) -> Floats:
    return np.asarray((1 + odds / (np.abs(odds) + SPREAD)) / 2, np.float32)


def cuts(strictness: float) -> tuple[float, float]:
    """The scores from which a photo is unsure and sure, for a strictness from -1 to 1."""
    unsure, sure = scores_of(np.array([TUNING.unsure, TUNING.sure]) + TUNING.strictest * strictness)
    return float(unsure), float(sure)


@dataclass(frozen=True)
class Guesses:
    scores: Floats
    """(photos, albums), from 0 to 1; 0.5 is even odds, and 0 that there is nothing to go on. An
    answered photo is scored as far as possible without its own answer."""

    @property
    def odds(self) -> Floats:
        lean = 2 * self.scores - 1
        return np.asarray(SPREAD * lean / np.maximum(1 - np.abs(lean), 1e-3), np.float32)

    def verdicts(self, strictness: NDArray[np.floating] | None = None) -> NDArray[np.int8]:
        """A `Verdict` for each score; `strictness` has one value for each album."""
        levels = np.zeros(self.scores.shape[1]) if strictness is None else strictness
        unsure, sure = np.reshape([cuts(level) for level in levels], (-1, 2)).T
        passed = (self.scores >= unsure).astype(np.int8) + (self.scores >= sure)
        return np.asarray(passed + np.int8(Verdict.OUT), np.int8)


def guess(
    space: Space, answers: NDArray[np.int8], natures: Sequence[Nature], closer: Closer | None = None
) -> Guesses:
    """`answers` is (photos, albums) of `Answer`."""
    scores = np.zeros(answers.shape, np.float32)
    if len(answers):
        for album, odds in _odds(space, answers, natures, closer).items():
            scores[:, album] = scores_of(_with_bursts(space, odds, answers[:, album]))
    return Guesses(scores)


def _odds(
    space: Space, answers: NDArray[np.int8], natures: Sequence[Nature], closer: Closer | None
) -> dict[int, Floats]:
    taught = {n: nature for n, nature in enumerate(natures) if nature.scope is not Scope.EMPTY}
    built_in = {
        album: _described(space, nature.described, answers[:, album])
        for album, nature in taught.items()
        if nature.described is not None
    }
    if not space.reference:
        return built_in | {
            n: odds_from_clicks(space, answers[:, n]) for n in taught.keys() - built_in
        }
    heads = {head for nature in natures for head in nature.heads}
    known = built_in_odds(space, heads, closer)
    liked, things = {}, []
    for album, nature in taught.items():
        own = answers[:, album]
        if nature.scope is Scope.ONE:
            liked[album] = odds_for_one(space, known, own, nature, closer)
        elif nature.scope is Scope.KIND:
            odds = known[:, nature.heads].max(axis=1)
            built_in[album] = corrected(space, odds, own)
            if _beyond(odds, own):
                things.append(album)
        elif nature.described is not None:
            if _beyond(nature.described, own):
                things.append(album)
        else:
            things.append(album)
    liked |= zip(things, odds_for_things(space, answers[:, things], closer), strict=True)
    for album, most in zip(liked, ceilings(space, answers[:, list(liked)]), strict=True):
        odds = np.minimum(liked[album], most)
        if natures[album].scope is Scope.PERSON:
            odds = short_of_sure(odds)
        built_in[album] = np.maximum(odds, built_in.get(album, odds))
    return built_in


def _beyond(odds: Floats, answers: NDArray[np.int8]) -> bool:
    """Toy cats, say: the odds that it started from know nothing of what this owner means."""
    missed = (odds[answers > 0] < TUNING.unsure).sum()
    return bool(missed > max(TUNING.agreeing * (answers > 0).sum(), 2))


def _described(space: Space, odds: Floats, answers: NDArray[np.int8]) -> Floats:
    """An example whose file is away has no odds. It teaches as one that was in doubt."""
    refined = corrected(space, np.nan_to_num(odds), answers)
    return np.where(np.isnan(odds) & (answers == Answer.NONE), np.float32(UNSEEN), refined)


def _with_bursts(space: Space, odds: Floats, answers: NDArray[np.int8]) -> Floats:
    """The frames of a burst follow an answer given to one of them."""
    said = np.sign(np.bincount(space.shots, answers, len(answers)))[space.shots]
    twins = (said != 0) & (answers == Answer.NONE)
    odds[twins] = said[twins] * np.maximum(said[twins] * odds[twins], TUNING.settled)
    return odds
