"""What photos say about each other without any answer: neighbours mostly show the same thing."""

import numpy as np

from photosorter.learn.albums.tuning import TUNING
from photosorter.learn.vectors import Floats, Rows, unit


def without_poses(points: Floats) -> Floats:
    """Shrink the ways in which neighbours differ: pose, light and background."""
    if len(points) < TUNING.neighbours:
        return points
    # Few photos show those ways less reliably.
    floor, shrunk = TUNING.shrink_floor + points.shape[1] / len(points), points
    for _ in range(2):
        apart = points - points[_nearest(shrunk)[0]].mean(axis=1)
        spread = apart.T @ apart
        spread /= max(spread.diagonal().mean(), 1e-6)
        root = np.linalg.cholesky(spread + floor * np.eye(len(spread), dtype=np.float32))
        shrunk = unit(points @ np.linalg.inv(root).T)
    return shrunk


def blended(points: Floats) -> Floats:
    """Each point averaged along chains of neighbours, so that a cluster draws together."""
    if len(points) < TUNING.neighbours:
        return points
    others, alike = _nearest(points)
    links = np.zeros((len(points), len(points)), np.float32)
    np.put_along_axis(links, others, np.exp(alike / TUNING.reach), axis=1)
    links = links + links.T
    scale = links.sum(axis=1) ** -0.5
    links *= TUNING.blend * scale * scale[:, None]
    return unit(np.linalg.solve(np.eye(len(points), dtype=np.float32) - links, points))


def _nearest(points: Floats) -> tuple[Rows, Floats]:
    """Each row's nearest others, and how alike they are. It compares all pairs."""
    # Among few photos there are fewer, so that small clusters stay apart.
    count = min(TUNING.neighbours, len(points) // TUNING.neighbours)
    alike = points @ points.T
    np.fill_diagonal(alike, -np.inf)
    rows = np.argpartition(alike, -count, axis=1)[:, -count:]
    return rows, np.take_along_axis(alike, rows, axis=1)
