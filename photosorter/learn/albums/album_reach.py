"""How far an album reaches: one animal, a breed, or a whole species.

A broad album is a natural group, and a fine one a neighbourhood of its examples. Either way,
candidates compete to predict answers that they were not shown.
"""

from dataclasses import dataclass

import numpy as np

from photosorter.learn.albums.candidates import Candidates, natural_groups, neighbourhoods
from photosorter.learn.albums.lesson import Lesson
from photosorter.learn.albums.probabilities import (
    FREE_CLICKS,
    SLIP,
    between,
    error_rates,
    freedom,
    posterior,
    sigmoid,
)
from photosorter.learn.vectors import Floats

MOST_TESTED = 100
# How often an example from review lies outside even the right candidate.
HARD = 0.25
# Below 1, because answers are not independent: rival candidates then stay in doubt for longer.
TEMPER = 0.7
# For every so many photos, one more candidate can pass by luck. Lower is unsure more often.
LUCKY = 100
# Lacking a gap counts against trust by no more than this: a dozen photos cannot show one.
LEAST_MERIT = -3.0


@dataclass(frozen=True)
class Breadth:
    chances: Floats
    """For each row of the lesson, of being in the album."""
    trust: float
    """The chance that the features can see this album at all."""


def breadth_of(lesson: Lesson) -> Breadth:
    signs = np.zeros(len(lesson.rows), np.float32)
    yes, no = (np.flatnonzero(sign * lesson.answers > 0)[:MOST_TESTED] for sign in (1, -1))
    signs[yes], signs[no] = 1, -1
    fineness, votes = lesson.fineness, []
    if fineness < 1:
        votes.append((1 - fineness, *_vote(natural_groups(lesson, signs), lesson, signs)))
    if fineness > 0:
        votes.append((fineness, *_vote(neighbourhoods(lesson, signs), lesson, signs)))
    shares, chances, trusts = (np.array(part, np.float32) for part in zip(*votes, strict=True))
    return Breadth(shares @ chances, float(shares @ trusts))


def _vote(candidates: Candidates, lesson: Lesson, signs: Floats) -> tuple[Floats, float]:
    """Each row's chance by the candidates that the answers bear out, and the trust in them."""
    yes, no = np.flatnonzero(signs > 0), np.flatnonzero(signs < 0)
    inside = np.where(signs == 0, candidates.members, signs > 0)
    share = np.clip(inside @ lesson.counts / lesson.counts.sum(), 1e-6, 1 - 1e-6)[:, None]
    found = candidates.held_out[:, yes if len(yes) > 1 else yes[:0]]
    refused, errors = 1 - candidates.held_out[:, no], error_rates(lesson.answers[no])
    # The smaller an album, the more it says that a freely chosen example falls in it. Review picks
    # examples from one hard corner, and the album must not shrink to that corner.
    free = freedom(len(yes))
    fit = _evidence(found / share**free, between(HARD, SLIP, free), 2 * FREE_CLICKS)
    fit += _evidence(refused, errors, MOST_TESTED)
    belief = posterior(TEMPER * (candidates.merit + fit))
    skill = _skill(found / share) + _skill(refused / (1 - share))
    support = np.logaddexp.reduce(np.maximum(candidates.merit, LEAST_MERIT) + skill)
    trust = sigmoid(support - np.log(np.float32(len(skill) * len(signs) / LUCKY)))
    return belief @ inside, float(trust)


def _evidence(likelihoods: Floats, errors: Floats | float, worth: int) -> Floats:
    """The log likelihood of each candidate, with all the answers worth at most `worth`."""
    total: Floats = np.log(errors + (1 - errors) * likelihoods).sum(axis=1)
    return total * (worth / max(likelihoods.shape[1], worth))


def _skill(ratios: Floats) -> Floats:
    """Log odds against chance, if only the free clicks need be predicted: review's are hard."""
    free = FREE_CLICKS / max(ratios.shape[1], FREE_CLICKS + 1)
    return _evidence(ratios, 1 - free, MOST_TESTED)
