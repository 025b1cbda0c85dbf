"""Albums under a method without built-in knowledge, which has only the answers and the folder."""

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.fitting import fit, short_of_sure, taught
from photosorter.learn.albums.space import Space
from photosorter.learn.albums.tuning import TUNING
from photosorter.learn.vectors import Floats, Rows


def odds_from_clicks(space: Space, answers: NDArray[np.int8]) -> Floats:
    """A line through the answers, trusted only as far as it predicts answers that it never saw."""
    yes, no = taught(space, answers, TUNING.compared)
    rows = np.concatenate([yes, no])
    heights = _heights(space, rows, answers[rows])
    high, low, noise = _levels(heights, yes, no)
    # Two standard errors of the gap between the sides may be luck.
    gap = high - low if len(no) else max(high - float(heights.mean()), 1e-3)
    error = noise * (1 / len(yes) + (1 / len(no) if len(no) else 0)) ** 0.5
    trust = max(1 - 2 * error / gap, 0.01)
    if trust < 1 / 3:
        return short_of_sure((heights - np.float32(high + low) / 2) * np.float32(trust / noise))
    # Photos that are plainly in or out join the answers. Those that are like neither side lie
    # midway along the line, so they are told by their unlikeness to the examples alone.
    others = space.one_a_shot(answers == Answer.NONE)[: TUNING.compared]
    plain = _heights(space, yes, answers[yes])
    top, _, spread = _levels(plain, yes, no[:0])
    unlike = (top - plain[others]) / spread
    for last in (False, False, True):
        below = np.maximum((high - heights[others]) / noise, unlike)
        said = (below < 1).astype(np.int8) - (below > TUNING.plainly_out)
        if last:  # the line now knows the album's less typical photos better than `unlike` does
            above = (heights[others] - (high + low) / 2) / noise
            said = (above > 1).astype(np.int8) - (above < -1)
        joined = np.concatenate([rows, others[said != 0]])
        heights = _heights(space, joined, np.concatenate([answers[rows], said[said != 0]]))
        high, low, noise = _levels(heights, yes, no)
    odds = trust * (high - low) * (heights - (high + low) / 2) / noise**2
    # Where few photos are in the album, more of those near its edge are strays.
    return np.asarray(odds + np.log(np.mean(odds > 0) + 1 / len(odds)), np.float32)


def _heights(space: Space, rows: Rows, said: NDArray[np.int8]) -> Floats:
    """About 1 in the album. The photos that it was fitted to are scored without themselves."""
    points, scale = space.points[rows], np.float32(len(rows) ** -0.5)
    # Without refusals an offset would fit every answer, and leave no line.
    offset = np.float32((said < 0).any())
    alike = scale * points @ points.T + offset
    weights, left_out = fit(alike, np.sign(said).astype(np.float32), Answer.YES * np.sign(said))
    heights = space.points @ (scale * weights @ points) + offset * weights.sum()
    if (said > 0).sum() > 1:
        heights[rows] = left_out
    return np.asarray(heights, np.float32)


def _levels(heights: Floats, yes: Rows, no: Rows) -> tuple[float, float, float]:
    """The height of the album, that of what lies next below it, and the noise about them."""
    high = float(heights[yes].mean())
    refused = min(float(heights[no].mean() if len(no) else heights.min()), high - 1e-3)
    low = refused
    for _ in range(3):
        below = heights[heights < (high + low) / 2]
        low = max(refused, float(np.median(below))) if len(below) else low
    apart = np.minimum(np.abs(heights - high), np.abs(heights - low))
    return high, low, max(float(np.median(apart)) * 1.5, float(heights[yes].std()), 1e-3)
