"""Fitted classifiers as plain arrays, so that they are saved and run without scikit-learn."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.vectors import Floats


class Model(Protocol):
    def chances(self, vectors: Floats) -> Floats:
        """(n, features) to (n, classes), each row summing to 1."""


@dataclass(frozen=True)
class Layers:
    """Dense layers with ReLU between them. One layer is logistic regression.

    Each is (inputs + 1, outputs), with the biases in the last row.
    """

    layers: tuple[Floats, ...]

    def chances(self, vectors: Floats) -> Floats:
        for layer in self.layers[:-1]:
            vectors = vectors @ layer[:-1]
            vectors += layer[-1]
            np.maximum(vectors, 0, out=vectors)
        scores = vectors @ self.layers[-1][:-1] + self.layers[-1][-1]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class Tree:
    """A decision tree, one row for each node. Node 0 is the root."""

    children: NDArray[np.int32]  # (nodes, 2): at most, above the threshold; negative at a leaf
    feature: NDArray[np.int32]  # (nodes,)
    threshold: NDArray[np.float64]  # (nodes,)
    shares: Floats  # (nodes, classes)

    def chances(self, vectors: Floats) -> Floats:
        nodes = np.zeros(len(vectors), np.int32)
        moving = np.arange(len(vectors))
        while len(moving := moving[self.children[nodes[moving], 0] >= 0]):
            at = nodes[moving]
            above = vectors[moving, self.feature[at]] > self.threshold[at]
            nodes[moving] = self.children[at, above.view(np.uint8)]
        return self.shares[nodes]
