"""Neighbours mostly show the same subject, so what they differ in is pose, light and background."""

import numpy as np

from photosorter.learn.vectors import Floats, Rows


def nearest_others(points: Floats, most: int) -> tuple[Rows, Floats]:
    """Each row's nearest others, and how alike they are. It compares all pairs."""
    # Among few photos there are fewer, so that small clusters stay apart.
    count = min(most, len(points) // most)
    alike = points @ points.T
    np.fill_diagonal(alike, -np.inf)
    rows = np.argpartition(alike, -count, axis=1)[:, -count:]
    return rows, np.take_along_axis(alike, rows, axis=1)


def shrinking(points: Floats, others: Rows, floor: float) -> Floats:
    """(width, width): shrinks the ways in which points differ from their `others`.

    A lower `floor` shrinks them more, and magnifies noise.
    """
    apart = points - points[others].mean(axis=1)
    spread = apart.T @ apart
    spread /= max(spread.diagonal().mean(), 1e-6)
    root = np.linalg.cholesky(spread + floor * np.eye(len(spread), dtype=np.float32))
    return np.asarray(np.linalg.inv(root).T, np.float32)
