"""With no answers at all: the kinds of photo that a folder holds."""

from dataclasses import dataclass

import numpy as np

from photosorter.learn.likeness import Floats, Rows, Vectors, chunks, sample, unit

# The sample bounds the time; a kind of photo needs a few members in it to be found.
SAMPLE = 1500
MOST_GROUPS = 24


@dataclass(frozen=True)
class Group:
    rows: Rows
    """Its photos, the most typical first."""


def groups(vectors: Vectors) -> list[Group]:
    """Every photo in exactly one group, the largest group first."""
    if len(vectors) < 3:
        return [Group(np.arange(len(vectors)))] if len(vectors) else []
    centres = _centres(sample(vectors, SAMPLE))
    likeness = np.concatenate([unit(part) @ centres.T for part in chunks(vectors)])
    order = np.argsort(-likeness.max(axis=1), kind="stable")
    chosen = likeness.argmax(axis=1)[order]
    found = [Group(order[chosen == group]) for group in np.unique(chosen)]
    return sorted(found, key=lambda group: -len(group.rows))


def _centres(rows: Floats) -> Floats:
    from scipy.cluster.hierarchy import fcluster, linkage

    labels = fcluster(linkage(rows, "ward"), min(8, len(rows) - 1), "maxclust")
    return unit(np.stack([rows[labels == label].mean(axis=0) for label in np.unique(labels)]))
