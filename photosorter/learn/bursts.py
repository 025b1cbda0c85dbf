"""Near-identical shots: stacking them, and choosing among photos for sharpness and variety.

`sketches` is (photos, 192) uint8, each photo as 8 x 8 RGB. The vectors say that two photos show
the same thing, and the sketches that it is in the same place: both must agree.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.likeness import Floats, Rows, Vectors, unit

Sketches = NDArray[np.uint8]

# The least cosines, of vectors and of sketches. Lower ones stack more of a burst, and then
# different photos of one pet. Shots that the clock puts moments apart may differ more.
COPY, BURST = (0.9, 0.97), (0.83, 0.92)
BURST_SECONDS = 10
# Looser still: it is worse to miss a copy of a private photo than to offer one too many.
NEAR_COPY = (0.8, 0.8)
# Photos are compared only within blocks. More and larger ones miss fewer pairs, and take longer.
BLOCK, SHUFFLES = 128, 5
# Bounds the pairs that are kept when thousands of photos are the same.
PARTNERS = 8
# In `best`, how much likeness to a chosen photo counts against sharpness.
VARIETY = 2.0


def stacks(vectors: Vectors, sketches: Sketches, taken: NDArray[np.floating]) -> Rows:
    """For each photo, the row of the first shot of its stack: its own, if it stands alone.

    `taken` is (photos,) seconds, NaN where unknown. Every shot is like the first of its stack,
    not merely like the one before, so a slowly changing scene does not become one stack.
    """
    by_time = np.argsort(taken, kind="stable")
    layouts, times = _layouts(sketches[by_time]), taken[by_time]
    pairs = [np.zeros((0, 2), np.intp)]
    for block in _blocks(layouts, int(np.isfinite(times).sum())):
        placed = np.triu(layouts[block] @ layouts[block].T, 1)
        if (placed >= BURST[1]).any():
            shown = unit(vectors[by_time[block]])
            same = shown @ shown.T
            apart = np.abs(times[block, None] - times[block])
            alike = _alike(same, placed, COPY) & np.isnan(apart)
            alike |= _alike(same, placed, BURST) & (apart <= BURST_SECONDS)
            pairs.append(block[np.argwhere(alike & (alike.cumsum(axis=0) <= PARTNERS))])
    labels = np.empty_like(by_time)
    labels[by_time] = by_time[_first_shots(np.concatenate(pairs), len(by_time))]
    return labels


def near_copies(vectors: Vectors, sketches: Sketches, row: int) -> Rows:
    """The other photos that look like shots of the same moment, whenever they were taken."""
    layouts = _layouts(sketches)
    placed = layouts @ layouts[row]
    rows = np.flatnonzero(placed >= NEAR_COPY[1])
    return rows[
        _alike(unit(vectors[rows]) @ unit(vectors[row]), placed[rows], NEAR_COPY) & (rows != row)
    ]


def best(vectors: Vectors, sharpness: NDArray[Any], count: int) -> Rows:
    """Up to `count` rows, the best first: each is sharp, and unlike those before it."""
    shown = unit(vectors)
    # Ranks, because sharpness has no scale and a few noisy photos score far above the rest.
    merit = np.searchsorted(np.sort(sharpness), sharpness) / max(len(shown), 1)
    repeats = np.zeros(len(shown), np.float32)
    chosen = np.empty(min(count, len(shown)), np.intp)
    for place in range(len(chosen)):
        chosen[place] = row = np.argmax(merit - VARIETY * repeats**4)
        merit[row] = -np.inf
        repeats = np.maximum(repeats, shown @ shown[row])
    return chosen


def _alike(shown: Floats, placed: Floats, least: tuple[float, float]) -> NDArray[np.bool_]:
    return (shown >= least[0]) & (placed >= least[1])


def _layouts(sketches: Sketches) -> Floats:
    """Sketches without their overall colour and contrast, so that exposure does not count."""
    cells = sketches.reshape(len(sketches), 64, 3).astype(np.float32)
    cells -= cells.mean(axis=1, keepdims=True)
    return unit(cells.reshape(sketches.shape))


def _blocks(layouts: Floats, timed: int) -> Iterator[Rows]:
    """Ascending rows worth comparing: runs of the `timed` first ones, then similar layouts."""
    for start in range(0, timed, BLOCK // 2):
        yield np.arange(start, min(start + BLOCK, timed))
    random = np.random.default_rng(0)
    for _ in range(SHUFFLES if len(layouts) > BLOCK else 1):
        waiting = [np.arange(len(layouts))]
        while waiting:
            rows = waiting.pop()
            if len(rows) <= BLOCK:
                yield np.sort(rows)
                continue
            # The line between two photos follows the ways in which these photos really differ.
            one, other = layouts[random.choice(rows, 2, replace=False)]
            order = np.argsort(layouts[rows] @ (one - other), kind="stable")
            cut = int(len(rows) * random.uniform(0.35, 0.65))
            waiting += [rows[order[:cut]], rows[order[cut:]]]


def _first_shots(pairs: Rows, count: int) -> Rows:
    """Each photo joins the earliest photo that it is paired with and that has joined no other."""
    first = np.arange(count)
    earlier, later = np.divmod(np.unique(pairs[:, 0] * count + pairs[:, 1]), max(count, 1))
    leaders, starts = np.unique(earlier, return_index=True)
    for leader, followers in zip(leaders, np.split(later, starts)[1:], strict=True):
        if first[leader] == leader:
            first[followers[first[followers] == followers]] = leader
    return first
