"""A compact code for searching by likeness, learned from the unlabelled photos."""

import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from photosorter.learn.likeness.poses import nearest_others, shrinking
from photosorter.learn.vectors import Floats, Vectors, chunks, sample, unit

DEFAULT = "pca"
# A wider code keeps finer likenesses, but also more of pose and background.
WIDTH = 32
# A larger sample knows rarer subjects, and takes longer to learn from.
SAMPLE = 2000
# See `poses`: a lower floor favours the same subject over the same look.
NEIGHBOURS, SHRINK_FLOOR = 10, 2.0
NMF_STEPS = 30
# Keeps NMF's amounts from fading into denormal numbers, which are many times slower to multiply.
TRACE = 1e-9


@dataclass(frozen=True)
class Code:
    """A learned way from vectors to codes. Applying it needs only NumPy."""

    name: str
    centre: Floats
    """(width,): the mean of the photos that it learned from."""
    weights: Floats
    """(inputs, WIDTH)"""
    bias: Floats
    """(WIDTH,)"""

    def apply(self, vectors: Vectors) -> Floats:
        """Codes of length 1: (photos, WIDTH), or as wide as the vectors for "none"."""
        return np.concatenate([self._codes(unit(part)) for part in chunks(vectors)])

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, **vars(self))
        return file.getvalue()

    @classmethod
    def from_bytes(cls, saved: bytes) -> "Code":
        arrays = dict(np.load(io.BytesIO(saved)))
        return cls(str(arrays.pop("name")), **arrays)

    def _codes(self, rows: Floats) -> Floats:
        if self.name == "none":
            return rows
        if self.name == "nmf":
            return unit(_amounts(_halves(rows - self.centre), self.weights))
        inner = (rows - self.centre) @ self.weights + self.bias
        return unit(np.tanh(inner) if self.name == "autoencoder" else inner)


def learn_code(vectors: Vectors, name: str = DEFAULT) -> Code:
    """The code of one of the `REDUCERS`. With too little to compress, it is "none"."""
    rows, nothing = sample(vectors, SAMPLE), np.zeros(0, np.float32)
    if name == "none" or not _varied(rows):
        return Code("none", nothing, nothing, nothing)
    from sklearn.exceptions import ConvergenceWarning

    centre = rows.mean(axis=0)
    centred = rows - centre
    with warnings.catch_warnings():
        # Each has a fixed number of steps, to bound the wait: a rough code searches as well.
        warnings.simplefilter("ignore", ConvergenceWarning)
        weights, bias = (np.asarray(part, np.float32) for part in _LEARNERS[name](centred))
    return Code(name, centre, weights, bias)


def _varied(rows: Floats) -> bool:
    """Whether the photos differ in clearly more ways than a code has numbers."""
    return (
        len(rows) > 2 * WIDTH and np.linalg.matrix_rank(rows.T @ rows, hermitian=True) > 2 * WIDTH
    )


def _pca(centred: Floats) -> tuple[Floats, Floats]:
    from sklearn.decomposition import PCA

    steady = shrinking(centred, nearest_others(unit(centred), NEIGHBOURS)[0], SHRINK_FLOOR)
    return steady @ PCA(WIDTH, random_state=0).fit(centred @ steady).components_.T, np.zeros(
        WIDTH, np.float32
    )


def _ica(centred: Floats) -> tuple[Floats, Floats]:
    from sklearn.decomposition import FastICA

    model = FastICA(WIDTH, max_iter=100, random_state=0).fit(centred)
    return model.components_.T, np.zeros(WIDTH, np.float32)


def _nmf(centred: Floats) -> tuple[Floats, Floats]:
    from sklearn.decomposition import NMF

    model = NMF(WIDTH, init="nndsvda", max_iter=60, random_state=0).fit(_halves(centred))
    return unit(model.components_).T, np.zeros(WIDTH, np.float32)


def _autoencoder(centred: Floats) -> tuple[Floats, Floats]:
    from sklearn.neural_network import MLPRegressor

    # At this spread the optimiser learns quickly and the bottleneck does not saturate.
    gain = 0.25 / centred.std()
    model = MLPRegressor(
        hidden_layer_sizes=(WIDTH,), activation="tanh", batch_size=64, max_iter=60, random_state=0
    ).fit(centred * gain, centred * gain)
    return model.coefs_[0] * gain, model.intercepts_[0]


def _halves(centred: Floats) -> Floats:
    """NMF takes no negative numbers, so each column's two signs get a column each."""
    return np.hstack([centred, -centred]).clip(min=0)


def _amounts(rows: Floats, parts: Floats) -> Floats:
    """How much of each part makes up each row, by multiplicative updates."""
    wanted, overlap = rows @ parts, parts.T @ parts
    amounts: Floats = wanted + TRACE
    for _ in range(NMF_STEPS):
        amounts *= wanted / (amounts @ overlap + TRACE)
        amounts += TRACE
    return amounts


_LEARNERS: dict[str, Callable[[Floats], tuple[Floats, Floats]]] = {
    "pca": _pca,
    "ica": _ica,
    "nmf": _nmf,
    "autoencoder": _autoencoder,
}
REDUCERS = ("none", *_LEARNERS)
