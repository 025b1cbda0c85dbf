"""Which photos are worth analysing again, more closely, and what that changes."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.lesson import Lesson
from photosorter.learn.albums.probabilities import FREE_CLICKS
from photosorter.learn.albums.rule import Rule, log_odds
from photosorter.learn.albums.space import Space
from photosorter.learn.vectors import Floats, Rows, unit


class Look(NamedTuple):
    row: int
    part: int
    """Of the photo's vector: 0 to see the whole photo more sharply, or a region to zoom in on."""


Closer = Callable[[list[Look]], Mapping[Look, NDArray[Any]]]
"""Returns vectors for any of the looks."""

# The share of the photos that get a look, and the least and most of them.
SHARE, LEAST, MOST = 0.13, 10, 600
# With fewer, a fine album's sharpened examples would stand apart from its other photos.
LEAST_FINE = 20
# How much of a sharpened point is the closer look. The two looks err differently, so both count.
SECOND_VIEW = 0.6
# Added to an answered photo's nearness: it weighs more in learning than a guessed one.
ANSWERED = 0.3
# In log odds. A closer look more often finds a pet than loses one, so doubt is centred below even.
DOUBT_CENTRE, DOUBT_WIDTH, CERTAIN = -2.0, 8.0, 3.0
# How much more like an album a region must be than its photo's average. Lower finds fainter pets,
# and takes looks from the photos in doubt.
STANDS_OUT = 0.17
# What counts of the change that a look makes. A sharper look counts for more than 1, since a still
# sharper one would go further. A zoom that finds less may only have missed the subject.
SHARPER, ZOOM_LOSS = 1.2, 0.4


def sharpened(lessons: list[Lesson], space: Space, closer: Closer) -> list[Lesson]:
    """Albums learn from two looks at their first examples and, since look-alikes differ only in
    detail, a fine album from two looks at its nearest photos."""
    wanted: dict[int, None] = {}
    for lesson in lessons:
        nearness = lesson.nearness
        nearness += ANSWERED * (lesson.answers != Answer.NONE) + (lesson.answers > 0)
        share, examples = _budget(space) / len(lessons), int((lesson.answers > 0).sum())
        count = int(
            max(max(share, LEAST_FINE) * lesson.fineness, min(share, examples, FREE_CLICKS))
        )
        wanted |= dict.fromkeys(lesson.rows[_lowest(-nearness, 0, count)].tolist())
    if not (seen := _taken([Look(row, 0) for row in wanted], closer)):
        return lessons
    rows = np.array([look.row for look in seen])
    closely = space.place(np.stack(list(seen.values())))[0]
    sharper = unit((1 - SECOND_VIEW) * space.points[rows] + SECOND_VIEW * closely)

    def sharpen(lesson: Lesson) -> Lesson:
        _, here, there = np.intersect1d(lesson.rows, rows, return_indices=True)
        points = lesson.points.copy()
        points[here] = sharper[there]
        return replace(lesson, points=points)

    return list(map(sharpen, lessons))


def look_closer(
    odds: Floats, rules: list[Rule], space: Space, answers: NDArray[np.int8], closer: Closer
) -> None:
    """For broad albums. Changes `odds`, which like `answers` is (photos, rules)."""
    settled = np.isin(space.shots, space.shots[(answers != Answer.NONE).all(axis=1)])
    is_open = (answers == Answer.NONE) & ~settled[:, None]
    broad = np.array([1 - rule.fineness for rule in rules], np.float32)
    budget = int(_budget(space) * broad.mean())

    # A small pet leaves its photo scoring like any other, and shows only as one odd region.
    likeness = space.regions @ np.stack([rule.typical for rule in rules], axis=1)
    contrast = (likeness.max(axis=0) - likeness.mean(axis=0)) * (is_open & (odds < CERTAIN))
    zoomed = _lowest(-contrast.max(axis=1), -STANDS_OUT, budget // 2)
    parts = 1 + likeness[:, zoomed, contrast[zoomed].argmax(axis=1)].argmax(axis=0)

    distance = np.abs(odds - DOUBT_CENTRE) / np.maximum(broad, 1e-6)
    distance[~is_open] = distance[zoomed] = np.inf
    doubtful = _lowest(distance.min(axis=1), DOUBT_WIDTH, budget - len(zoomed))

    wanted = [Look(row, 0) for row in doubtful.tolist()]
    wanted += map(Look, zoomed.tolist(), parts.tolist())
    if not (seen := _taken(wanted, closer)):
        return
    rows, parts = np.transpose(list(seen))
    change = log_odds(rules, *space.place(np.stack(list(seen.values()))))
    change -= log_odds(rules, space.points[rows], space.regions[:, rows])
    # A zoom says nothing about an album whose best region lies elsewhere.
    in_view = 1 + likeness[:, rows].argmax(axis=0) == parts[:, None]
    of_zoom = in_view * np.maximum(change, ZOOM_LOSS * broad * change)
    odds[rows] += np.where(parts[:, None] > 0, of_zoom, SHARPER * broad * change)


def _budget(space: Space) -> float:
    """Each album has an equal share of this."""
    return float(np.clip(SHARE * len(space.points), LEAST, MOST))


def _taken(wanted: list[Look], closer: Closer) -> dict[Look, NDArray[Any]]:
    seen = closer(wanted) if wanted else {}
    return {look: seen[look] for look in wanted if look in seen}


def _lowest(values: Floats, limit: float, count: int) -> Rows:
    rows = np.flatnonzero(values < limit)
    return rows[np.argsort(values[rows], kind="stable")[:count]]
