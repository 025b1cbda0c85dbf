"""Visual words: what `codebook` and `surf` learn from unlabelled photos, and how it is kept."""

import io
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.features.method import Floats


def some(descriptors: NDArray[Any], most: int) -> Floats:
    """At most `most` of one photo's descriptors, and the same ones every time."""
    chosen = np.random.default_rng(len(descriptors)).permutation(len(descriptors))[:most]
    return descriptors[chosen].astype(np.float32)


def gather(described: Iterable[NDArray[Any]], width: int) -> Floats:
    """All the sample's descriptors, whichever photo's came first: (at least 1, width)."""
    found = sorted((photo for photo in described if len(photo)), key=np.ndarray.tobytes)
    return np.concatenate(found or [np.zeros((1, width))], dtype=np.float32)


def learn_words(descriptors: Floats, count: int) -> Floats:
    """(count, width). Where there are too few descriptors, some words are the same."""
    from sklearn.cluster import MiniBatchKMeans

    enough = np.resize(descriptors, (max(len(descriptors), count), descriptors.shape[1]))
    model = MiniBatchKMeans(count, n_init=1, max_iter=20, compute_labels=False, random_state=0)
    return np.asarray(model.fit(enough).cluster_centers_, np.float32)


def nearest_words(descriptors: Floats, words: Floats) -> NDArray[np.intp]:
    closeness = descriptors @ words.T - np.square(words).sum(axis=1) / 2
    return np.asarray(closeness.argmax(axis=1))


def pack(**arrays: Any) -> bytes:
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def unpack(state: bytes) -> dict[str, Floats]:
    return dict(np.load(io.BytesIO(state)))
