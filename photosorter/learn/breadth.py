"""How far an album reaches: one animal, a breed, or a whole species.

Candidate albums of every size compete to predict answers that they were not shown.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.answers import Answer
from photosorter.learn.lesson import Lesson
from photosorter.learn.space import Floats

FOLDS, MOST_TESTED = 5, 100
# Natural groups: the ratio between sizes that are tried, and the ridge for each member. A higher
# ridge sees only coarser differences.
STEP, RIDGE = 1.35, 0.1
# Widths of a group's edge, as shares of the distance from its members' scores to the others':
# for membership, and for counting the photos that crowd the edge.
EDGE, CROWD = 0.035, 0.06
# A group with this share of its photos on its edge is neither favoured nor held back. A higher
# power trusts the folder's gaps more, and the answers less.
USUAL_CROWDING, GAP_POWER, LEAST_CROWDING = 0.2, 3.0, 0.0
# Neighbourhoods of the examples: how fast likeness fades, how loosely an answer is fitted, and
# the likely height of the cut between no (0) and yes (1).
REACH, SLACK, CUT, CUT_SPREAD = 0.5, 0.1, 0.55, 0.15
NP0 = -5.0
NP1 = 2.0
GP0 = 4.0
GP1 = 2.0
FINE = 0.65
FINE_SPREAD = 0.08
NS = 0.05
RV = 1.0
SM = 0.7
# The chance that an answer goes against the true album. Albums overlap, so an implied no often does.
SLIP, OVERLAP = 0.05, 0.25
# Only about this many examples are a free choice from the album. Later ones were asked for.
FREE_CLICKS = 5
# Below 1, because answers are not independent: rival candidates then stay in doubt for longer.
TEMPER = 0.7


@dataclass(frozen=True)
class _Candidates:
    members: Floats
    """(candidates, rows): how surely each photo is in."""
    held_out: Floats
    """The same, but an answered photo is judged without its own answer."""
    prior: Floats
    """(candidates,), as a logarithm."""


def sigmoid(logits: Floats) -> Floats:
    return (1 + np.tanh(logits / 2)) / 2


def error_rates(answers: NDArray[np.int8]) -> Floats:
    return np.where(answers == Answer.IMPLIED_NO, OVERLAP, SLIP).astype(np.float32)


def posterior(evidence: Floats) -> Floats:
    odds: Floats = np.exp(evidence - evidence.max())
    return odds / np.float32(odds.sum())


def members(lesson: Lesson, particular: bool) -> tuple[Floats, float]:
    """Each row's chance of being in the album, and the chance that this is better than a guess."""
    signs = np.zeros(len(lesson.rows), np.float32)
    yes, no = (np.flatnonzero(sign * lesson.answers > 0)[:MOST_TESTED] for sign in (1, -1))
    signs[yes], signs[no] = 1, -1
    points = lesson.points[:, :-1]
    fine = 1.0 if particular else _fineness(points[yes], points[no])
    families = [_neighbourhoods(points, signs, CUT + CUT_SPREAD * particular, fine)]
    if not particular and len(yes) + len(no) < len(signs):
        families.append(_natural_groups(lesson, signs, fine))
    inside = np.vstack([family.members for family in families])
    held_out = np.vstack([family.held_out for family in families])
    prior = np.hstack([family.prior for family in families])
    inside[:, yes], inside[:, no] = 1, 0
    share = np.clip(inside @ lesson.counts / lesson.counts.sum(), 1e-6, 1 - 1e-6)[:, None]

    tested = yes if len(yes) > 1 else yes[:0]
    found, refused, errors = (
        held_out[:, tested],
        1 - held_out[:, no],
        error_rates(lesson.answers[no]),
    )
    # The smaller an album, the less of a coincidence it is that the examples all fall in it.
    coincidence = share ** min(1, FREE_CLICKS / len(yes))
    fit = np.log(SLIP + (1 - SLIP) * found / coincidence).sum(axis=1)
    fit += np.log(errors + (1 - errors) * refused).sum(axis=1)
    belief = posterior(TEMPER * (prior + fit))
    skill = prior + _beats_chance(found / share) + _beats_chance(refused / (1 - share))
    return belief @ inside, float(sigmoid(belief @ skill))


def _fineness(examples: Floats, refused: Floats) -> float:
    """From 0 to 1: are the examples much alike, and has something like them been refused?"""
    pairs = (examples @ examples.T)[np.triu_indices(len(examples), 1)]
    alike = float(pairs.mean()) if len(pairs) else 0.0
    rival = (refused @ examples.mean(axis=0)).max(initial=alike / 2)
    return float(sigmoid((alike + RV * rival - FINE) / FINE_SPREAD))


def _beats_chance(ratios: Floats) -> Floats:
    """Log odds against chance. Forgiving and capped, as review picks the hardest photos."""
    odds: Floats = np.log(0.2 + 0.8 * ratios).sum(axis=1)
    return odds * (10 / max(ratios.shape[1], 10))


def _neighbourhoods(points: Floats, signs: Floats, likely_cut: float, fine: float) -> _Candidates:
    """Kernel regression on the answers alone, cut at several heights."""
    known = np.flatnonzero(signs)
    kernel = np.exp((points @ points[known].T - 1) / REACH)
    inverse = np.linalg.inv(kernel[known] + SLACK * np.eye(len(known), dtype=np.float32))
    weights = inverse @ (signs[known] > 0)
    heights = kernel @ weights
    heights[known] = (signs[known] > 0) - weights / inverse.diagonal()
    cuts = np.linspace(0.2, 0.9, 15, dtype=np.float32)
    inside = sigmoid((heights - cuts[:, None]) / NS)
    return _Candidates(
        inside, inside, NP0 + (NP1 - NP0) * fine - ((cuts - likely_cut) / CUT_SPREAD) ** 2 / 2
    )


def _natural_groups(lesson: Lesson, signs: Floats, fine: float) -> _Candidates:
    """For each size, the group around the examples that best stands apart from the other photos.

    All sizes and folds are self-trained at once, in arrays of (sizes, folds, rows).
    """
    yes, no, total = np.flatnonzero(signs > 0), np.flatnonzero(signs < 0), len(signs)
    hidden_in = np.full(total, -1)
    for rows in (yes, no) if len(yes) > 1 else (no,):
        hidden_in[rows] = np.arange(len(rows)) % FOLDS
    shown = signs * (hidden_in != np.arange(FOLDS)[:, None])
    pinned = shown * 1000
    least, most = len(yes) + 1, total - len(no)
    sizes = np.geomspace(least, most, round(math.log(most / least, STEP)) + 1, dtype=np.float32)

    # In this basis, ridge regression of any strength is one gain for each direction.
    energies, axes = np.linalg.eigh(lesson.points.T @ lesson.points)
    basis = lesson.points @ axes
    gains = 1 / (energies + RIDGE * sizes[:, None, None])
    own_share = gains @ np.square(basis).T

    def spread(weights: Floats) -> Floats:
        return (weights.reshape(-1, len(axes)) @ basis.T).reshape(-1, FOLDS, total)

    def score_at(ordered: Floats, ranks: Floats) -> Floats:
        places = np.clip(np.rint(ranks), 1, most).astype(np.intp)
        return np.take_along_axis(ordered, -places[:, None, None], axis=2)

    scores = spread((shown > 0) @ basis / (energies + sizes[:, None, None]))
    inside = scores + pinned >= score_at(np.sort(scores + pinned), sizes)
    for _ in range(2):
        # A photo is scored without its own label, or any group would confirm itself.
        sums = (inside.reshape(-1, total) @ basis).reshape(len(sizes), FOLDS, -1)
        scores = (spread(sums * gains) - own_share * inside) / (1 - own_share)
        high, low = _mean(scores, inside), _mean(scores, ~inside)
        ordered = np.sort(scores + pinned)
        bounds = score_at(ordered, sizes * STEP**0.5), score_at(ordered, sizes / STEP**0.5)
        cut = np.minimum(np.clip((high + low) / 2, *bounds), scores.max(axis=2, keepdims=True))
        inside = scores + pinned >= cut

    margins = (scores - cut) / np.maximum(high - low, 0.02)
    size = inside.mean(axis=1, dtype=np.float32) @ lesson.counts
    on_edge = np.exp(-np.minimum(np.square(margins / CROWD), 50) / 2).mean(axis=1) @ lesson.counts
    crowding = (on_edge + SM) / np.maximum(size * (1 - size / lesson.counts.sum()), 0.5)
    chances = sigmoid(margins / EDGE)
    held_out = chances[:, hidden_in, np.arange(total)]
    prior = (GP0 + (GP1 - GP0) * fine) * np.log(USUAL_CROWDING / (crowding + LEAST_CROWDING))
    return _Candidates(chances.mean(axis=1), held_out, prior)


def _mean(scores: Floats, chosen: NDArray[np.bool_]) -> Floats:
    count: Floats = chosen.sum(axis=2, keepdims=True, dtype=np.float32)
    sums: Floats = (scores * chosen).sum(axis=2, keepdims=True)
    return sums / np.maximum(count, 1)
