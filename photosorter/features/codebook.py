"""The method that needs no download: dense SIFT and colour, as a Fisher vector of learned words."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from photosorter.features import words
from photosorter.features.method import Encoder, Fitting, Method, Pixels, Vector
from photosorter.features.words import Floats

if TYPE_CHECKING:
    import cv2

SIDES, STEP, BIN = (192, 128, 80), 6, 4
WORDS, AXES = 16, 32
PHOTOS, PER_PHOTO = 300, 150


@lru_cache(maxsize=64)
def _grid(height: int, width: int) -> "list[cv2.KeyPoint]":
    import cv2

    return [
        cv2.KeyPoint(x, y, BIN / 1.5, 0)
        for y in range(BIN, height - BIN + 1, STEP)
        for x in range(BIN, width - BIN + 1, STEP)
    ]


def descriptors(pixels: Pixels) -> Floats:
    import cv2

    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    sift = cv2.SIFT.create(nOctaveLayers=1, sigma=0.8)
    found = np.concatenate(
        [
            sift.compute(cv2.resize(grey, (s, s), interpolation=cv2.INTER_AREA), _grid(s, s))[1]
            for s in SIDES
        ],
        dtype=np.float32,
    )
    return np.sqrt(found / (found.sum(axis=1, keepdims=True) + 1))


def fit(described: Iterable[Floats]) -> bytes:
    found = words.gather(described, 128)
    axes = np.linalg.eigh(np.cov(found.T))[1][:, -2 * AXES :].astype(np.float32)
    return words.pack(axes=axes, words=words.learn_words(found @ axes, WORDS))


def load(state: bytes) -> Encoder:
    book = words.unpack(state)

    def encode(pixels: Pixels) -> Vector:
        found = descriptors(pixels) @ book["axes"]
        near = words.nearest_words(found, book["words"])
        sums = np.eye(WORDS)[near].T @ (found - book["words"][near])
        sums = np.sign(sums) * np.sqrt(np.abs(sums))
        return (sums.reshape(1, -1) / (np.linalg.norm(sums) + 1e-9)).astype(np.float16)

    return Encoder(encode)


CODEBOOK = Method(
    name="codebook",
    version=1,
    side=320,
    dtype="float16",
    parts=1,
    load=load,
    fitting=Fitting(PHOTOS, lambda pixels: words.some(descriptors(pixels), PER_PHOTO), fit),
)
