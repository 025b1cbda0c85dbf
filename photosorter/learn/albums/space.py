"""What can be worked out about a set of photos before any answer."""

import math
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.neighbours import stretch
from photosorter.learn.vectors import Floats, Rows, unit

# More directions keep finer differences, and cost memory and time on every click.
WIDTH, REGION_WIDTH = 256, 96
# The first part tells look-alikes apart; the regions know that all dogs are dogs.
REGION_SHARE = 0.7
# Lower joins more of a burst, and begins to join different shots of one pet.
SAME_SHOT = 0.95
SAMPLE, CHUNK = 2000, 1024


@dataclass(frozen=True)
class Projection:
    """Centres vectors and keeps the directions in which a sample of them varies most."""

    centre: Floats
    axes: Floats

    @classmethod
    def fit(cls, sample: Floats, width: int) -> "Projection":
        # The extra count keeps a few like photos alike: their own mean would set them opposite.
        centre = sample.sum(axis=0) / (len(sample) + 10)
        spread = sample - centre
        axes = np.linalg.eigh(spread.T @ spread)[1][:, ::-1][:, :width]
        return cls(centre, np.ascontiguousarray(axes))

    def __call__(self, vectors: Floats) -> Floats:
        return unit((vectors - self.centre) @ self.axes)


@dataclass(frozen=True)
class Space:
    points: Floats
    """(photos, width): each whole photo, as a unit vector."""
    regions: Floats
    """(regions, photos, region width). A method without regions gets one, of no width."""
    shots: Rows
    """(photos,): the first row among each photo's near-copies."""
    projections: tuple[Projection, Projection]
    plain: Floats
    """(width + 1, any): from a point and a 1 back to the first part of its vector, uncentred."""

    def place(self, vectors: NDArray[Any]) -> tuple[Floats, Floats]:
        """The points and regions of further vectors."""
        return _project(vectors, self.projections)


class Sliceable(Protocol):
    """An array, or something that makes parts of one on request."""

    def __len__(self) -> int: ...

    def __getitem__(self, rows: slice, /) -> NDArray[Any]: ...


def prepare(vectors: Sliceable) -> Space:
    """`vectors` is (photos, parts, width), in an order that makes any prefix a fair sample."""
    wholes, parts = _split(sample := vectors[:SAMPLE])
    for_regions = Projection.fit(np.concatenate(parts), REGION_WIDTH)
    for_points = Projection.fit(wholes, WIDTH - for_regions.axes.shape[1])
    points = np.empty((len(vectors), for_points.axes.shape[1]), np.float32)
    regions = np.empty((len(parts), len(vectors), for_regions.axes.shape[1]), np.float32)
    for start in range(0, len(vectors), CHUNK):
        rows = slice(start, start + CHUNK)
        points[rows], regions[:, rows] = _project(vectors[rows], (for_points, for_regions))
    shots = _shots(points)
    matrix = stretch(points[np.unique(shots[:SAMPLE])])
    for part in np.split(points, range(CHUNK, len(points), CHUNK)):
        part[:] = unit(part @ matrix)
    for_points = Projection(for_points.centre, for_points.axes @ matrix)
    padded = np.pad(points[:SAMPLE], ((0, 0), (0, 1)), constant_values=1)
    gram = padded.T @ padded + 0.01 * np.eye(padded.shape[1], dtype=np.float32)
    plain = np.linalg.solve(gram, padded.T @ unit(sample[:, 0]))
    return Space(points, regions, shots, (for_points, for_regions), plain)


def _split(vectors: NDArray[Any]) -> tuple[Floats, Floats]:
    parts = unit(vectors.swapaxes(0, 1).astype(np.float32, order="C"))
    if len(parts) == 1:
        return parts[0], parts[:, :, :0]
    return np.hstack([parts[0], REGION_SHARE * unit(parts[1:].sum(axis=0))]), parts[1:]


def _project(
    vectors: NDArray[Any], projections: tuple[Projection, Projection]
) -> tuple[Floats, Floats]:
    wholes, parts = _split(vectors)
    return projections[0](wholes), projections[1](parts)


def _shots(points: Floats) -> Rows:
    """Compares only photos that share one of their two nearest pivots, to avoid all pairs."""
    shots = np.arange(len(points))
    if len(points) < 2:
        return shots
    pivots = points[: min(2 * math.isqrt(len(points)), 512)]
    cells = np.empty((len(points), 2), np.intp)
    for start in range(0, len(points), CHUNK):
        alike = points[start : start + CHUNK] @ pivots.T
        for column in cells[start : start + CHUNK].T:
            column[:] = alike.argmax(axis=1)
            alike[np.arange(len(alike)), column] = -np.inf
    members = np.argsort(cells, axis=None, kind="stable") // 2
    for cell in np.split(members, np.bincount(cells.ravel()).cumsum()[:-1]):
        first = points[cell[:CHUNK]]
        for start in range(0, len(cell), CHUNK):
            rows = cell[start : start + CHUNK]
            same = points[rows] @ first.T >= SAME_SHOT
            twins = np.where(same.any(axis=1), cell[same.argmax(axis=1)], rows)
            shots[rows] = np.minimum(shots[rows], twins)
    while (shots != shots[shots]).any():
        shots = shots[shots]
    return shots
