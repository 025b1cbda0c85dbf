"""What photos say about each other without any answer: neighbours mostly show the same thing."""

import numpy as np

from photosorter.learn.vectors import Floats, Rows, unit

# More neighbours average out more noise, and run small clusters together.
NEIGHBOURS = 10
# Among few photos there are fewer, so that a cluster of one photo in this many stays apart.
SMALLEST_SHARE = 10
# A lower floor shrinks more of what neighbours differ in, which parts look-alikes better but
# magnifies noise.
FLOOR = 0.3
# How far blending goes along chains of neighbours, and how fast a link weakens with distance. More
# blending finds an animal's other poses, and then its cousins.
BLEND, LINK = 0.75, 0.3


def stretch(points: Floats) -> Floats:
    """A matrix that shrinks the ways in which neighbours differ: pose, light and background."""
    matrix = np.eye(points.shape[1], dtype=np.float32)
    if len(points) < SMALLEST_SHARE:
        return matrix
    # Few photos show those ways less reliably.
    floor = FLOOR + points.shape[1] / len(points)
    for _ in range(3):
        apart = points - points[_nearest(unit(points @ matrix))[0]].mean(axis=1)
        energies, axes = np.linalg.eigh(apart.T @ apart)
        matrix = axes / np.sqrt(energies / max(energies.mean(), 1e-6) + floor)
    return matrix


def blended(points: Floats) -> Floats:
    """Each point averaged along chains of neighbours, so that a cluster draws together."""
    if len(points) < SMALLEST_SHARE:
        return points
    others, alike = _nearest(points)
    links = np.zeros((len(points), len(points)), np.float32)
    np.put_along_axis(links, others, np.exp(alike / LINK), axis=1)
    links = links + links.T
    scale = links.sum(axis=1) ** -0.5
    links *= scale * scale[:, None]
    return unit(np.linalg.solve(np.eye(len(points), dtype=np.float32) - BLEND * links, points))


def _nearest(points: Floats) -> tuple[Rows, Floats]:
    """Each row's nearest others, and how alike they are. It compares all pairs."""
    count = min(NEIGHBOURS, len(points) // SMALLEST_SHARE)
    alike = points @ points.T
    np.fill_diagonal(alike, -np.inf)
    rows = np.argpartition(alike, -count, axis=1)[:, -count:]
    return rows, np.take_along_axis(alike, rows, axis=1)
