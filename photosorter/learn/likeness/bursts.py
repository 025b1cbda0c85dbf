"""Near-identical shots: stacking them, and choosing among photos for sharpness and variety.

`sketches` is (photos, 192) uint8, each photo as 8 x 8 RGB. The vectors say that two photos show
the same thing, and the sketches that it is in the same place: both must agree.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.vectors import Floats, Rows, Vectors, chunks, unit

Sketches = NDArray[np.uint8]

# The least cosines, of vectors and of sketches. Lower ones stack more of a burst, and then
# different photos of one pet. Shots that the clock puts moments apart may differ more.
COPY, BURST = (0.9, 0.97), (0.83, 0.92)
BURST_SECONDS = 10
# Looser still: it is worse to miss a copy of a private photo than to offer one too many.
NEAR_COPY = (0.8, 0.8)
# Photos are compared only within blocks. More and larger ones miss fewer pairs, and take longer.
BLOCK, SHUFFLES = 128, 4
# In `best`, how much likeness to a chosen photo counts against sharpness.
VARIETY = 2.0


def stacks(vectors: Vectors, sketches: Sketches, taken: NDArray[np.floating]) -> Rows:
    """For each photo, the row of the first shot of its stack: its own, if it stands alone.

    `taken` is (photos,) seconds, NaN where unknown. Every shot is like the first of its stack,
    not merely like the one before, so a slowly changing scene does not become one stack.
    """
    by_time = np.argsort(taken, kind="stable")
    layouts, times = _layouts(sketches[by_time]), taken[by_time]
    compared = []
    for block in _blocks(layouts, int(np.isfinite(times).sum())):
        placed = np.triu(layouts[block] @ layouts[block].T, 1)
        if (placed >= BURST[1]).any():
            shown = unit(vectors[by_time[block]])
            same = shown @ shown.T
            apart = np.abs(times[block, None] - times[block])
            alike = _alike(same, placed, COPY) & np.isnan(apart)
            alike |= _alike(same, placed, BURST) & (apart <= BURST_SECONDS)
            compared.append((block, np.packbits(alike, axis=1)))
    labels = np.empty_like(by_time)
    labels[by_time] = by_time[_first_shots(compared, len(by_time))]
    return labels


def near_copies(vectors: Vectors, sketches: Sketches, row: int | Rows) -> Rows:
    """The other photos that look like shots of the same moment as a row, or as any of several.

    Dates are ignored: a copy may have lost or changed its own.
    """
    layouts, found = _layouts(sketches), np.zeros(len(sketches), bool)
    for one in np.atleast_1d(row):
        rows = np.flatnonzero(layouts @ layouts[one] >= NEAR_COPY[1])
        found[rows] |= unit(vectors[rows]) @ unit(vectors[one]) >= NEAR_COPY[0]
    found[row] = False
    return np.flatnonzero(found)


def same_layout(sketches: Sketches) -> bool:
    """Whether two photos have their light and dark in the same places, as copies do."""
    first, second = _layouts(sketches)
    return bool(first @ second >= COPY[1])


def best(vectors: Vectors, sharpness: NDArray[Any], count: int) -> Rows:
    """Up to `count` rows, the best first: each is sharp, and unlike those before it."""
    shown = unit(vectors)
    # Ranks, because sharpness has no scale and a few noisy photos score far above the rest.
    merit = np.searchsorted(np.sort(sharpness), sharpness) / max(len(shown), 1)
    repeats = np.zeros(len(shown), np.float32)
    chosen = np.empty(min(count, len(shown)), np.intp)
    for place in range(len(chosen)):
        # The power spares photos that merely show the same pet, and counts true repeats in full.
        chosen[place] = row = np.argmax(merit - VARIETY * np.square(np.square(repeats)))
        merit[row] = -np.inf
        repeats = np.maximum(repeats, shown @ shown[row])
    return chosen


def _alike(shown: Floats, placed: Floats, least: tuple[float, float]) -> NDArray[np.bool_]:
    return (shown >= least[0]) & (placed >= least[1])


def _layouts(sketches: Sketches) -> Floats:
    """Sketches without their overall colour and contrast, so that exposure does not count."""
    layouts = np.empty(sketches.shape, np.float32)
    for part, into in zip(chunks(sketches), chunks(layouts), strict=True):
        cells = part.reshape(len(part), 64, 3).astype(np.float32)
        into[:] = unit((cells - cells.mean(axis=1, keepdims=True)).reshape(part.shape))
    return layouts


def _blocks(layouts: Floats, timed: int) -> Iterator[Rows]:
    """Ascending rows worth comparing: runs of the `timed` first ones, then similar layouts."""
    for start in range(0, timed, BLOCK // 2):
        yield np.arange(start, min(start + BLOCK, timed))
    random = np.random.default_rng(0)
    # 4 x 4 grey is quicker to split by, and changes less when the camera moves.
    rough = np.einsum("nyaxb->nyx", layouts.reshape(-1, 4, 2, 4, 6)).reshape(-1, 16)
    for _ in range(SHUFFLES if len(layouts) > BLOCK else 1):
        waiting = [np.arange(len(layouts))]
        while waiting:
            rows = waiting.pop()
            if len(rows) <= BLOCK:
                yield np.sort(rows)
                continue
            # The line between two photos follows the ways in which these photos really differ.
            one, other = rough[rows[random.integers(len(rows), size=2)]]
            order = np.argsort(rough[rows] @ (one - other), kind="stable")
            cut = int(len(rows) * random.uniform(0.35, 0.65))
            waiting += [rows[order[:cut]], rows[order[cut:]]]


def _first_shots(compared: list[tuple[Rows, NDArray[np.uint8]]], count: int) -> Rows:
    """Each photo joins the earliest photo that it is like and that has joined no other.

    `compared` has, for each block, which later photos each of its photos is like: as bits,
    because thousands of identical photos make millions of pairs.
    """
    first = np.arange(count)
    offers = [
        (int(block[place]), number, place)
        for number, (block, bits) in enumerate(compared)
        for place in np.flatnonzero(bits.any(axis=1)).tolist()
    ]
    for leader, number, place in sorted(offers):
        if first[leader] == leader:
            block, bits = compared[number]
            followers = block[np.unpackbits(bits[place], count=len(block)).view(bool)]
            first[followers[first[followers] == followers]] = leader
    return first
