"""Which photos are worth analysing again, more closely, and what that changes."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.answers import Answer
from photosorter.learn.rule import Rule, log_odds
from photosorter.learn.space import Space
from photosorter.learn.vectors import Floats, Rows


class Look(NamedTuple):
    row: int
    part: int
    """Of the photo's vector: 0 to see the whole photo more sharply, or a region to zoom in on."""


Closer = Callable[[list[Look]], Mapping[Look, NDArray[Any]]]
"""Returns vectors for any of the looks."""

# The share of the photos that get a look, and the least and most of them.
SHARE, LEAST, MOST = 0.1, 10, 600
# In log odds. A closer look more often finds a pet than loses one, so doubt is centred below even.
DOUBT_CENTRE, DOUBT_WIDTH, CERTAIN = -2.0, 8.0, 3.0
# How much more like an album a region must be than its photo's average. Lower finds fainter pets,
# and takes looks from the photos in doubt.
STANDS_OUT = 0.17
# What counts of the change that a look makes. A sharper look counts for more than 1, since a still
# sharper one would go further. A zoom that finds less may only have missed the subject.
SHARPER, ZOOM_LOSS = 1.2, 0.4


def look_closer(
    odds: Floats, rules: list[Rule], space: Space, answers: NDArray[np.int8], closer: Closer
) -> None:
    """Changes `odds`, which like `answers` is (photos, rules)."""
    settled = np.isin(space.shots, space.shots[(answers != Answer.NONE).all(axis=1)])
    is_open = (answers == Answer.NONE) & ~settled[:, None]
    budget = int(np.clip(SHARE * len(odds), LEAST, MOST))

    # A small pet leaves its photo scoring like any other, and shows only as one odd region.
    likeness = space.regions @ np.stack([rule.typical for rule in rules], axis=1)
    contrast = (likeness.max(axis=0) - likeness.mean(axis=0)) * (is_open & (odds < CERTAIN))
    zoomed = _lowest(-contrast.max(axis=1), -STANDS_OUT, budget // 2)
    parts = 1 + likeness[:, zoomed, contrast[zoomed].argmax(axis=1)].argmax(axis=0)

    # A sharper look shifts a vector by more than look-alikes differ, so it serves broad albums.
    broad = np.array([1 - rule.fineness for rule in rules], np.float32)
    distance = np.abs(odds - DOUBT_CENTRE) / np.maximum(broad, 1e-6)
    distance[~is_open] = distance[zoomed] = np.inf
    doubtful = _lowest(distance.min(axis=1), DOUBT_WIDTH, budget - len(zoomed))

    wanted = [Look(row, 0) for row in doubtful.tolist()]
    wanted += map(Look, zoomed.tolist(), parts.tolist())
    seen = closer(wanted) if wanted else {}
    if not (looks := [look for look in wanted if look in seen]):
        return
    rows, parts = np.transpose(looks)
    change = log_odds(rules, *space.place(np.stack([seen[look] for look in looks])))
    change -= log_odds(rules, space.points[rows], space.regions[:, rows])
    # A zoom says nothing about an album whose best region lies elsewhere.
    in_view = 1 + likeness[:, rows].argmax(axis=0) == parts[:, None]
    of_zoom = in_view * np.maximum(change, ZOOM_LOSS * broad * change)
    odds[rows] += np.where(parts[:, None] > 0, of_zoom, SHARPER * broad * change)


def _lowest(values: Floats, limit: float, count: int) -> Rows:
    rows = np.flatnonzero(values < limit)
    return rows[np.argsort(values[rows], kind="stable")[:count]]
