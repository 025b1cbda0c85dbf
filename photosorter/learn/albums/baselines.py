"""Two plain learners that use the answers alone, to measure the real one against.

`labels` is (photos,): an album's index, or -1 without an answer. Scores are (photos, albums),
above zero for a photo that belongs. An album with no examples scores below every other.
"""

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.vectors import Floats, Vectors, chunks, unit

Labels = NDArray[np.integer]

# The inverse strength of the L2 penalty, for vectors of length 1.
DEFAULT_C = 10.0


def album_means(vectors: Vectors, labels: Labels, albums: int) -> Floats:
    """The mean of each album's examples: (albums, width)."""
    return np.stack([_mean(vectors[labels == album]) for album in range(albums)])


def means_weights(vectors: Vectors, labels: Labels, albums: int) -> tuple[Floats, Floats]:
    """Each album's mean minus that of the other examples, and the score midway between the two.

    The shapes are (albums, width) and (albums,).
    """
    own = album_means(vectors, labels, albums)
    rest = np.stack([_mean(vectors[(labels >= 0) & (labels != album)]) for album in range(albums)])
    return own - rest, ((own - rest) * (own + rest)).sum(axis=1) / 2


def means(vectors: Vectors, labels: Labels, albums: int) -> Floats:
    """The inner product with each album's `means_weights`, less the midway score."""
    weights, midway = means_weights(vectors, labels, albums)
    scores = np.concatenate([part.astype(np.float32) @ weights.T for part in chunks(vectors)])
    return _examples_first(scores - midway, labels)


def logistic(vectors: Vectors, labels: Labels, albums: int, c: float | None = None) -> Floats:
    """L2 logistic regression: on the vectors as they are with a given `c`, else at length 1."""
    from sklearn.linear_model import LogisticRegression

    def prepared(rows: Vectors) -> Floats:
        return unit(rows) if c is None else rows.astype(np.float32)

    taught = np.unique(labels[labels >= 0])
    scores = np.zeros((len(vectors), albums), np.float32)
    if len(taught) > 1:
        model = LogisticRegression(max_iter=5000)
        # The same as setting C, which newer versions of scikit-learn have given up.
        weights = np.full(np.count_nonzero(labels >= 0), DEFAULT_C if c is None else c)
        model.fit(prepared(vectors[labels >= 0]), labels[labels >= 0], weights)
        odds = np.concatenate([model.decision_function(prepared(p)) for p in chunks(vectors)])
        scores[:, taught] = np.stack([-odds, odds], axis=1) if odds.ndim == 1 else odds
    return _examples_first(scores, labels)


def _mean(rows: Vectors) -> Floats:
    return np.asarray(rows.sum(axis=0, dtype=np.float64) / max(len(rows), 1), np.float32)


def _examples_first(scores: Floats, labels: Labels) -> Floats:
    scores[:, ~np.isin(np.arange(scores.shape[1]), labels)] = scores.min(initial=0) - 1
    return scores
