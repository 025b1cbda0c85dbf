"""How far an album reaches: one animal, a breed, or a whole species.

Candidate albums compete to predict answers that they were not shown.
"""

from dataclasses import dataclass

import numpy as np

from photosorter.learn.candidates import natural_groups, neighbourhoods
from photosorter.learn.chance import SLIP, error_rates, posterior, sigmoid
from photosorter.learn.lesson import Lesson
from photosorter.learn.vectors import Floats

MOST_TESTED = 100
# Where the examples' likeness to each other, plus that of the nearest refused photo, turns from
# what a kind of thing shows to what a breed or an individual shows.
FINE, FINE_SPREAD = 0.67, 0.05
# The turn comes down as answers come in: a few clicks can be alike by luck, many cannot.
FINE_EASING, REVIEWED = 0.07, 25
# For a broad album and for a fine one: the weight of a gap around a group, the log odds on a mere
# neighbourhood of the examples, and how strongly the smaller of two albums is preferred.
GAP_WEIGHT, NEIGHBOURHOOD_ODDS, CAUTION = (6.5, 2.0), (-12.0, 5.0), (0.0, 1.5)
LIKELY_CUT, PARTICULAR_CUT = 0.62, 0.75
# Examples more alike than this are of one sitting, and understate how much the animal varies. More
# widening finds its other poses, and then other animals.
SAME_SITTING, WIDENING = 0.65, 1.3
# Only about this many examples are a free choice from the album. Later ones come from its edge.
FREE_CLICKS = 5
# Below 1, because answers are not independent: rival candidates then stay in doubt for longer.
TEMPER = 0.7
# For every so many photos, one more candidate can pass by luck. Lower is unsure more often.
LUCKY = 20


@dataclass(frozen=True)
class Breadth:
    chances: Floats
    """For each row of the lesson, of being in the album."""
    fineness: float
    """0 for a kind of thing, 1 for one among others like it."""
    trust: float
    """The chance that the features can see this album at all."""


def between(broad: float, fine: float, fineness: float) -> float:
    return broad + (fine - broad) * fineness


def breadth_of(lesson: Lesson, particular: bool) -> Breadth:
    signs = np.zeros(len(lesson.rows), np.float32)
    yes, no = (np.flatnonzero(sign * lesson.answers > 0)[:MOST_TESTED] for sign in (1, -1))
    signs[yes], signs[no] = 1, -1
    fineness = 1.0 if particular else _fineness(lesson.points[yes], lesson.points[no])
    gap_weight, odds, caution = (
        between(broad, fine, fineness) for broad, fine in (GAP_WEIGHT, NEIGHBOURHOOD_ODDS, CAUTION)
    )
    sameness = max(float(np.square(lesson.points[yes].mean(axis=0)).sum()) - SAME_SITTING, 0)
    cut = PARTICULAR_CUT if particular else LIKELY_CUT - WIDENING * sameness * (len(yes) > 2)
    families = [neighbourhoods(lesson, signs, cut, seek_gap=not particular)]
    prior = families[0].merit + odds
    if not particular and not signs.all():
        families.append(natural_groups(lesson, signs))
        prior = np.append(prior, gap_weight * families[1].merit)
    inside = np.vstack([family.members for family in families])
    held_out = np.vstack([family.held_out for family in families])
    inside[:, yes], inside[:, no] = 1, 0
    share = np.clip(inside @ lesson.counts / lesson.counts.sum(), 1e-6, 1 - 1e-6)

    # The smaller an album, the more it says that a held-out example falls in it.
    found = held_out[:, yes if len(yes) > 1 else yes[:0]] / share[:, None]
    refused, errors = 1 - held_out[:, no], error_rates(lesson.answers[no])
    fit = _evidence(found, SLIP, FREE_CLICKS) + _evidence(refused, errors, MOST_TESTED)
    belief = posterior(TEMPER * (prior + fit - caution * np.log(share)))
    skill = _skill(found) + _skill(refused / (1 - share[:, None]))
    trust = sigmoid(belief @ (prior + skill) - np.log(np.float32(len(signs) / LUCKY)))
    return Breadth(belief @ inside, fineness, float(trust))


def _evidence(likelihoods: Floats, errors: Floats | float, worth: int) -> Floats:
    """The log likelihood of each candidate, with all the answers worth at most `worth`."""
    total: Floats = np.log(errors + (1 - errors) * likelihoods).sum(axis=1)
    return total * (worth / max(likelihoods.shape[1], worth))


def _skill(ratios: Floats) -> Floats:
    """Log odds against chance, on the better half of the answers: review picks hard photos."""
    kept = max(FREE_CLICKS, ratios.shape[1] // 2)
    return _evidence(np.sort(ratios)[:, -kept:], 0.2, 2 * FREE_CLICKS)


def _fineness(examples: Floats, refused: Floats) -> float:
    pairs = (examples @ examples.T)[np.triu_indices(len(examples), 1)]
    alike = pairs.sum() / max(len(pairs), 1)
    rival = (refused @ examples.mean(axis=0)).max(initial=alike / 2)
    turn = FINE - FINE_EASING * min((len(examples) + len(refused)) / REVIEWED, 1) ** 2
    return float(sigmoid((alike + rival - turn) / FINE_SPREAD))
