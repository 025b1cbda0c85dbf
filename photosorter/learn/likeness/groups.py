"""With no answers at all: the kinds of photo that a folder holds."""

import numpy as np

from photosorter.learn.vectors import Floats, Rows, Vectors, chunks, sample, unit

# The sample bounds the time; a kind of photo needs a few members in it to be found.
SAMPLE = 1500
# The clearest cut is looked for among this many, from the fewest groups that will do.
CUTS = 19


def groups(vectors: Vectors, at_least: int = 2) -> list[Rows]:
    """Every photo in exactly one group, the largest group first, each most typical first."""
    if len(vectors) < 3:
        return [np.arange(len(vectors))] if len(vectors) else []
    centres = _centres(sample(vectors, SAMPLE), at_least)
    likeness = np.concatenate([unit(part) @ centres.T for part in chunks(vectors)])
    order = np.argsort(-likeness.max(axis=1), kind="stable")
    chosen = likeness.argmax(axis=1)[order]
    found = [order[chosen == group] for group in np.unique(chosen)]
    return sorted(found, key=len, reverse=True)


def _centres(rows: Floats, at_least: int) -> Floats:
    """Cut Ward's tree of the photos where its branches stand most clearly apart."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    distances = np.maximum(1 - rows @ rows.T, 0)
    np.fill_diagonal(distances, 0)
    tree = linkage(np.sqrt(squareform(distances, checks=False)), "ward")
    most = len(rows) // 2 + 1
    counts = range(min(at_least, most), most + 1)[:CUTS]
    cuts = [fcluster(tree, count, "maxclust") for count in counts]
    members = [(cut[:, None] == np.unique(cut)).astype(np.float32) for cut in cuts]
    return unit(max(members, key=lambda cut: _silhouette(distances, cut)).T @ rows)


def _silhouette(distances: Floats, members: Floats) -> float:
    """How much nearer photos are to their own group than to the next: `members` is one-hot.

    scikit-learn has this too, but importing it takes longer than all of the grouping.
    """
    totals, sizes = distances @ members, members.sum(axis=0)
    company = members @ sizes - 1
    own = (totals * members).sum(axis=1) / np.maximum(company, 1)
    other = np.where(members, 2, totals / sizes).min(axis=1)
    return float(np.mean((company > 0) * (other - own) / (np.maximum(own, other) + 1e-6)))
