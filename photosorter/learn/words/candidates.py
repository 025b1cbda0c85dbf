"""Which photos to show to the search model first, so that a search need not wait for them all."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.vectors import Floats, Rows, Vectors, chunks, unit
from photosorter.learn.words.matches import CLEAR

SAMPLE = 96
"""Varied photos that are seen before any estimate. Fewer give the first results sooner."""
SAMPLED_FROM = 3000
ROUND = 24
"""Photos seen between two estimates."""
PATIENCE = 4
"""Rounds in a row without a match, after which the rest is left to the full index."""
TAUGHT = 600
"""The most photos that an estimate is fitted on."""
SLACK = 0.3
"""How loosely it is fitted."""


def rounds(wholes: Vectors, odds: Floats, wanted: NDArray[np.bool_]) -> Iterator[Rows]:
    """The `wanted` photos to see next. Before asking for more, the caller fills in their `odds`.

    `odds` are the model's for one text, and NaN where unseen. `wholes` are any method's vectors, in
    an order that makes any prefix a fair sample.
    """
    seen, unseen = ~np.isnan(odds), np.flatnonzero(wanted & np.isnan(odds))
    if (lacking := SAMPLE - int(seen.sum())) > 0 and len(unseen):
        sample = unseen[varied(wholes[unseen[:SAMPLED_FROM]], lacking)]
        yield from np.split(sample, range(ROUND, len(sample), ROUND))
    fruitless = 0
    while fruitless < PATIENCE and len(unseen := np.flatnonzero(wanted & np.isnan(odds))):
        best = unseen[np.argsort(-estimate(wholes, odds)[unseen], kind="stable")[:ROUND]]
        yield best
        fruitless = 0 if (odds[best] > CLEAR - 1).any() else fruitless + 1


def varied(wholes: Vectors, count: int) -> Rows:
    """Each is drawn with a chance that grows with its distance from those before."""
    points, chance = unit(wholes), np.random.default_rng(0)
    far, chosen = np.ones(len(points)), []
    for _ in range(min(count, len(points))):
        chosen.append(int(np.argmax(far * chance.random(len(far)))))
        far = np.minimum(far, np.maximum(1 - points @ points[chosen[-1]], 1e-6))
        far[chosen[-1]] = -1
    return np.array(chosen, np.intp)


def estimate(wholes: Vectors, odds: Floats) -> Floats:
    """Ridge regression from the seen photos' vectors to their odds. Only its order has meaning."""
    seen = np.flatnonzero(~np.isnan(odds))
    best = seen[np.argsort(-odds[seen], kind="stable")[: TAUGHT // 2]]
    taught = np.union1d(best, seen[: TAUGHT // 2])
    points = unit(wholes[taught])
    points -= points.mean(axis=0)
    # How badly a photo misses says little, so the worse half all count alike.
    wanted = np.maximum(odds[taught], np.median(odds[seen]))
    alike = points @ points.T
    alike += (SLACK * alike.diagonal().mean() + 1e-6) * np.eye(len(taught), dtype=np.float32)
    line = np.linalg.solve(alike, wanted - wanted.mean()) @ points
    return np.concatenate([unit(part) @ line for part in chunks(wholes)])
