"""Albums that the answers could mean, of every size.

`signs` is 1, -1 or 0 for each row of a lesson: yes, no, or not answered.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.lesson import Lesson
from photosorter.learn.albums.neighbours import blended, stretch
from photosorter.learn.albums.probabilities import between, freedom, sigmoid
from photosorter.learn.vectors import Floats, unit

FOLDS = 5
# The ratio between the sizes that are tried, and the ridge for each member of a group. A higher
# ridge sees only coarser differences.
STEP, RIDGE = 1.35, 0.1
# Widths of a group's edge, as shares of the distance from its members' scores to the others':
# for membership, and for counting the photos that crowd the edge.
EDGE, CROWD = 0.035, 0.06
# A group with this share of its photos on its edge is neither favoured nor held back; and how
# much a cleaner or a more crowded edge counts, against the answers.
USUAL_CROWDING, GAP_WEIGHT = 0.2, 6.5
# A cleaner edge than this earns no more, or "all but the cats" would win on the cats' gap.
CLEAN = 0.1
# The network finds unrelated photos about 0.03 alike, and landscapes 0.12. A group that is less
# alike than this is held back, by this weight. Higher splits loose albums into their parts.
COHESIVE, COHESION_WEIGHT = 0.1, 14.0
# How fast likeness to an answer fades, and how loosely the answer is fitted.
REACH, SLACK = 0.2, 0.05
# How many of the photos nearest to the examples are looked at, and how much of what they all share
# is set aside first.
NEAR, SHARED = 400, 0.7
# The likely cut, as a height and as a share of the examples' heights. Higher takes in fewer
# look-alikes, and misses more of the album.
LIKELY_CUT, BELOW_EXAMPLES = 0.78, 0.77
# In height: the width of a neighbourhood's edge, and how far its cut may lie from the likely one.
CUT_EDGE, CUT_SPREAD = 0.08, 0.1


@dataclass(frozen=True)
class Candidates:
    members: Floats
    """(candidates, rows): how surely each photo is in."""
    held_out: Floats
    """The same, but an answered photo is judged without its own answer."""
    merit: Floats
    """(candidates,): how plausible each is before it is tested, as a logarithm."""


def neighbourhoods(lesson: Lesson, signs: Floats) -> Candidates:
    """Kernel regression from no (0) to yes (1), cut at several heights."""
    rows = np.argsort(-lesson.nearness - 2 * np.abs(signs))[: NEAR + np.count_nonzero(signs)]
    points = unit(lesson.points[rows] - SHARED * lesson.points[rows].mean(axis=0))
    points = blended(unit(points @ stretch(points)))
    known, yes = np.flatnonzero(signs[rows]), signs[rows] > 0
    kernel = np.exp((points @ points[known].T - 1) / REACH)
    inverse = np.linalg.inv(kernel[known] + SLACK * np.eye(len(known), dtype=np.float32))
    weights = inverse @ yes[known]
    heights = np.zeros_like(signs)
    heights[rows] = kernel @ weights
    heights[rows[known]] = yes[known] - weights / inverse.diagonal()

    likely = LIKELY_CUT
    if yes.sum() > 2 and not lesson.particular:
        # Freely chosen examples, each held out, show how high the album's other photos lie.
        shown = BELOW_EXAMPLES * float(np.median(heights[signs > 0]))
        likely = between(LIKELY_CUT, shown, freedom(yes.sum()))
    cuts = np.linspace(0.2, 0.95, 16, dtype=np.float32)
    inside = sigmoid((heights - cuts[:, None]) / CUT_EDGE)
    merit = -np.square((cuts - likely) / CUT_SPREAD) / 2
    return Candidates(inside, inside, np.asarray(merit, np.float32))


def natural_groups(lesson: Lesson, signs: Floats) -> Candidates:
    """For each size, the group around the examples that best stands apart from the other photos.

    All sizes and folds are self-trained at once, in arrays of (sizes, folds, rows).
    """
    yes, no, total = np.flatnonzero(signs > 0), np.flatnonzero(signs < 0), len(signs)
    hidden_in = np.full(total, -1)
    for rows in (yes, no) if len(yes) > 1 else (no,):
        hidden_in[rows] = np.arange(len(rows)) % FOLDS
    shown = signs * (hidden_in != np.arange(FOLDS)[:, None])
    pinned = shown * 1000
    least, most = len(yes), total - len(no)
    sizes = np.geomspace(least, most, round(math.log(most / least, STEP)) + 1, dtype=np.float32)
    # With uncorrelated columns, ridge regression of any strength is one gain for each column.
    padded = np.pad(lesson.points, ((0, 0), (0, 1)), constant_values=0.5)
    energies, axes = np.linalg.eigh(padded.T @ padded)
    basis: Floats = padded @ axes
    gains = 1 / (energies + RIDGE * sizes[:, None, None])
    own_share = (gains[:, 0] @ np.square(basis).T)[:, None]

    def spread(weights: Floats) -> Floats:
        return (weights.reshape(-1, basis.shape[1]) @ basis.T).reshape(-1, FOLDS, total)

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
    on_edge = _bell(margins / CROWD).mean(axis=1) @ lesson.counts
    # A small group's edge is often empty by luck, hence the photo that is added.
    crowding = (on_edge + 1) / np.maximum(size * (1 - size / lesson.counts.sum()), 0.5)
    chances = sigmoid(margins / EDGE)
    held_out = chances[:, hidden_in, np.arange(total)]
    merit = GAP_WEIGHT * np.log(USUAL_CROWDING / np.maximum(crowding, CLEAN))
    members = chances.mean(axis=1)
    return Candidates(members, held_out, merit + _cohesion(lesson, members))


def _cohesion(lesson: Lesson, members: Floats) -> Floats:
    """Everything but the pets has a clean edge too, but its photos have nothing in common."""
    if not lesson.regions.size:  # the other methods' likeness is on other scales
        return np.zeros(len(members), np.float32)
    shares = members * lesson.counts
    centres = shares @ lesson.points / np.maximum(shares.sum(axis=1, keepdims=True), 1e-6)
    alike = np.square(centres @ lesson.plain[:-1] + lesson.plain[-1]).sum(axis=1)
    return np.asarray(COHESION_WEIGHT * np.log(np.clip(alike / COHESIVE, 0.2, 1)), np.float32)


def _bell(distances: Floats) -> Floats:
    return np.exp(-np.minimum(np.square(distances), 50) / 2)


def _mean(scores: Floats, chosen: NDArray[np.bool_]) -> Floats:
    count: Floats = chosen.sum(axis=2, keepdims=True, dtype=np.float32)
    sums: Floats = (scores * chosen).sum(axis=2, keepdims=True)
    return np.asarray(sums / np.maximum(count, 1), np.float32)
