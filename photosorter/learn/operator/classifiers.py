"""The scikit-learn classifiers that an operator can be trained with."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.operator.models import Layers, Model, Tree
from photosorter.learn.vectors import Floats

Progress = Callable[[int, int], None]

# Wider layers and more steps can learn finer rules, and cost time in proportion.
HIDDEN, BATCH, STEPS, ROUNDS, RATE = (128, 64), 256, 6000, 40, 0.002


@dataclass(frozen=True)
class Samples:
    vectors: Floats  # (n, features)
    classes: NDArray[np.intp]  # (n,); each of 0..k-1 occurs, and k is at least 2
    weights: Floats  # (n,)


Classifier = Callable[[Samples, Progress], Model]


def tree(samples: Samples, progress: Progress) -> Model:
    from sklearn.tree import DecisionTreeClassifier

    progress(0, 1)
    estimator = DecisionTreeClassifier(random_state=0)
    nodes = estimator.fit(samples.vectors, samples.classes, samples.weights).tree_
    progress(1, 1)
    return Tree(
        children=np.stack([nodes.children_left, nodes.children_right], axis=1).astype(np.int32),
        feature=nodes.feature.clip(0).astype(np.int32),
        threshold=nodes.threshold.copy(),
        shares=nodes.value[:, 0].astype(np.float32),
    )


def logistic(samples: Samples, progress: Progress, freedom: float = 1.0) -> Model:
    """Less `freedom` gives a smoother, less certain boundary.

    It is the inverse of the L2 penalty. That has no name that all versions of scikit-learn take,
    and to weigh the samples by it is the same.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    progress(0, 1)
    estimator = LogisticRegression(tol=1e-3)
    # The limit on iterations is a time budget: what it reached by then is usable.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        estimator.fit(samples.vectors, samples.classes, freedom * samples.weights)
    progress(1, 1)
    return _layers([np.vstack([estimator.coef_.T, estimator.intercept_])])


def neural(samples: Samples, progress: Progress) -> Model:
    """A small multi-layer perceptron, averaged over the second half of its training."""
    from sklearn.neural_network import MLPClassifier

    count, known = len(samples.classes), np.unique(samples.classes)
    random = np.random.default_rng(0)
    # Small sets are learned in fewer steps, but even the smallest need some hundreds.
    steps = int(np.clip(count // 20, 10 * ROUNDS, STEPS))
    order = np.resize(random.permutation(count), (ROUNDS, steps // ROUNDS * BATCH))
    # Weight decay would shrink unused weights to subnormals, on which many processors crawl.
    estimator = MLPClassifier(
        HIDDEN, alpha=0, batch_size=BATCH, learning_rate_init=RATE, random_state=0
    )
    history = []
    for done, rows in enumerate(order):
        progress(done, ROUNDS)
        estimator.partial_fit(
            samples.vectors[rows],
            samples.classes[rows],
            sample_weight=samples.weights[rows],
            classes=known,
        )
        pairs = zip(estimator.coefs_, estimator.intercepts_, strict=True)
        history.append([np.vstack(pair) for pair in pairs])
    progress(ROUNDS, ROUNDS)
    return _layers([np.mean(past, axis=0) for past in zip(*history[ROUNDS // 2 :], strict=True)])


def _layers(layers: Sequence[NDArray[Any]]) -> Layers:
    *hidden, last = layers
    if last.shape[1] == 1:  # For two classes, scikit-learn scores only the second.
        last = np.hstack([np.zeros_like(last), last])
    return Layers(tuple(np.ascontiguousarray(layer, np.float32) for layer in (*hidden, last)))


CLASSIFIERS: dict[str, Classifier] = {"neural": neural, "tree": tree, "logistic": logistic}
