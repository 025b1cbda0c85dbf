"""What can be worked out about a set of photos before any answer."""

from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from photosorter.knowledge import Head, odds_in
from photosorter.learn.albums.reference import Projection, Reference
from photosorter.learn.vectors import CHUNK, Floats, Rows, unit

# More directions keep finer differences, and cost memory and time on every click.
WIDTH, REGION_WIDTH = 256, 96
# Parts of unit vectors are held in a byte, in steps of one part in this many.
STEPS = np.float32(127)


@dataclass(frozen=True)
class Space:
    points: Floats
    """(photos, width): each whole photo, as a unit vector."""
    region_steps: NDArray[np.int8]
    """(photos, regions, region width): as floats they would be most of a library's memory."""
    known: Floats
    """(photos, heads): the built-in log odds, from the first look."""
    shots: Rows
    """(photos,): the first row of each photo's burst."""
    reference: Reference | None
    """None for a method without built-in knowledge, which has no regions or heads either."""

    def regions(self, rows: Rows | slice) -> Floats:
        """(rows, regions, region width): unit vectors."""
        return np.multiply(self.region_steps[rows], 1 / STEPS, dtype=np.float32)

    def one_a_shot(self, chosen: NDArray[np.bool_]) -> Rows:
        """A burst counts once: its frames would vouch for each other."""
        rows = np.flatnonzero(chosen)
        return np.sort(rows[np.unique(self.shots[rows], return_index=True)[1]])


class Sliceable(Protocol):
    """An array, or something that makes parts of one on request."""

    def __len__(self) -> int: ...

    def __getitem__(self, rows: slice, /) -> NDArray[Any]: ...


def prepare(vectors: Sliceable, reference: Reference | None = None) -> Space:
    """`vectors` is (photos, parts, width), in an order that makes any prefix a fair sample.

    With a reference, a photo's place does not depend on the others. Each is a burst of its own.
    """
    count, sample = len(vectors), vectors[:CHUNK]
    wholes = reference.wholes if reference else _own_projection(unit(sample[:, 0]))
    points = np.empty((count, wholes.axes.shape[1]), np.float32)
    parts = max(sample.shape[1] - 2, 0) if reference else 0
    regions = np.empty((count, parts, REGION_WIDTH), np.int8)
    known = np.empty((count, len(Head) if reference else 0), np.float32)
    for start in range(0, count, CHUNK):
        rows = slice(start, start + CHUNK)
        some = vectors[rows] if start else sample
        points[rows] = wholes(unit(some[:, 0]))
        if reference:
            flat = reference.regions(unit(some[:, 1:-1]).reshape(-1, some.shape[2]))
            regions[rows] = np.rint(flat * STEPS).reshape(len(some), parts, -1)
            known[rows] = odds_in(some)
    return Space(points, regions, known, np.arange(count), reference)


def _own_projection(sample: Floats) -> Projection:
    """Centred on what all the photos share. Their mean would be a cat, in a folder of cats."""
    fitted = Projection.fit(sample, WIDTH)
    if not len(sample):
        return fitted
    low, middle = np.quantile(sample @ fitted.centre, [0.05, 0.5])
    return replace(fitted, centre=fitted.centre * np.float32(max(low, 0) / max(middle, 1e-6)))
