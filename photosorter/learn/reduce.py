"""A compact code for searching by likeness, learned from the unlabelled photos."""

import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from photosorter.learn.likeness import Floats, Vectors, chunks, sample, unit

DEFAULT = "pca"
# A wider code keeps finer likenesses, and takes more memory and time to search.
WIDTH = 48
# A larger sample knows rarer subjects, and takes longer to learn from.
SAMPLE = 2000
NMF_STEPS = 30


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
    decoder: Floats
    """(WIDTH, width): the linear way back to a centred vector."""

    def apply(self, vectors: Vectors) -> Floats:
        """Codes of length 1: (photos, WIDTH + 1), or as wide as the vectors for "none"."""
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
        centred = rows - self.centre
        inner = self._bottleneck(centred)
        # The last number is how much of the photo the code loses. Without it, a photo unlike
        # any in the sample would be squeezed in among them, and seem to have near neighbours.
        missed = np.square(centred - inner @ self.decoder).sum(axis=1, keepdims=True)
        lost = np.minimum(missed / (np.square(centred).sum(axis=1, keepdims=True) + 1e-12), 1)
        return np.hstack([unit(inner) * np.sqrt(1 - lost), np.sqrt(lost)])

    def _bottleneck(self, centred: Floats) -> Floats:
        if self.name == "nmf":
            return _amounts(_halves(centred), self.weights)
        inner = centred @ self.weights + self.bias
        return np.tanh(inner) if self.name == "autoencoder" else inner


def learn_code(vectors: Vectors, name: str = DEFAULT) -> Code:
    """The code of one of the `REDUCERS`. With too little to compress, it is "none"."""
    rows, nothing = sample(vectors, SAMPLE), np.zeros(0, np.float32)
    if name == "none" or not _varied(rows):
        return Code("none", nothing, nothing, nothing, nothing)
    from sklearn.exceptions import ConvergenceWarning

    centre = rows.mean(axis=0)
    centred = rows - centre
    with warnings.catch_warnings():
        # Each has a fixed number of steps, to bound the wait: a rough code searches as well.
        warnings.simplefilter("ignore", ConvergenceWarning)
        weights, bias = (np.asarray(part, np.float32) for part in _LEARNERS[name](centred))
    code = Code(name, centre, weights, bias, nothing)
    return replace(code, decoder=np.linalg.lstsq(code._bottleneck(centred), centred)[0])


def _varied(rows: Floats) -> bool:
    """Whether the photos differ in more ways than a code has numbers."""
    return len(rows) > 2 * WIDTH and np.linalg.matrix_rank(rows[:, : 4 * WIDTH]) > WIDTH


def _pca(centred: Floats) -> tuple[Floats, Floats]:
    from sklearn.decomposition import PCA

    return PCA(WIDTH, random_state=0).fit(centred).components_.T, np.zeros(WIDTH, np.float32)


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

    # The optimiser's step suits inputs of about unit variance.
    gain = 1 / centred.std()
    model = MLPRegressor(
        hidden_layer_sizes=(WIDTH,), activation="tanh", batch_size=64, max_iter=60, random_state=0
    ).fit(centred * gain / 4, centred * gain / 4)
    return model.coefs_[0] * gain / 4, model.intercepts_[0]


def _halves(centred: Floats) -> Floats:
    """NMF takes no negative numbers, so each column's two signs get a column each."""
    return np.maximum(np.hstack([centred, -centred]), 0)


def _amounts(rows: Floats, parts: Floats) -> Floats:
    """How much of each part makes up each row, by multiplicative updates."""
    wanted, overlap = rows @ parts, parts.T @ parts
    amounts = wanted.copy()
    for _ in range(NMF_STEPS):
        amounts *= wanted / (amounts @ overlap + 1e-9)
    return amounts


_LEARNERS: dict[str, Callable[[Floats], tuple[Floats, Floats]]] = {
    "pca": _pca,
    "ica": _ica,
    "nmf": _nmf,
    "autoencoder": _autoencoder,
}
REDUCERS = ("none", *_LEARNERS)
