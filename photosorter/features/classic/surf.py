"""The textbook bag of words, as a baseline: counts of SURF words in the full-size grey photo."""

from collections.abc import Iterable
from types import ModuleType

import numpy as np

from photosorter.errors import PhotoSorterError
from photosorter.features.classic import visual_words
from photosorter.features.method import Encoder, Fitting, Floats, Method, Vector
from photosorter.message import Message
from photosorter.photos.pixels import Pixels

WORDS, DESCRIPTOR = 300, 64
# What the words are learned from. More of either takes longer and changes them little.
PHOTOS, PER_PHOTO = 500, 200


def _mahotas_surf() -> ModuleType:
    try:
        from mahotas.features import surf
    except ImportError as error:
        raise PhotoSorterError(
            Message.tr(
                "The surf method needs mahotas. In the Photo Sorter folder, run: {command}",
                command='pip install ".[surf]"',
            )
        ) from error
    return surf  # type: ignore[no-any-return]


def descriptors(pixels: Pixels) -> Floats:
    """One for each interest point, of which there may be none: (points, 64)."""
    from photosorter.opencv import cv2

    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    found = np.asarray(_mahotas_surf().surf(grey, descriptor_only=True), np.float32)
    return found[np.isfinite(found).all(axis=1)]


def fit(described: Iterable[Floats]) -> bytes:
    return visual_words.pack(
        words=visual_words.learn_words(visual_words.gather(described, DESCRIPTOR), WORDS)
    )


def load(state: bytes) -> Encoder:
    _mahotas_surf()
    vocabulary = visual_words.unpack(state)["words"]

    def encode(pixels: Pixels) -> Vector:
        found = visual_words.nearest_words(descriptors(pixels), vocabulary)
        return np.bincount(found, minlength=WORDS)[None].astype(np.float16)

    return Encoder(encode)


SURF = Method(
    name="surf",
    version=1,
    side=None,
    dtype="float16",
    parts=1,
    load=load,
    fitting=Fitting(PHOTOS, lambda pixels: visual_words.some(descriptors(pixels), PER_PHOTO), fit),
    logistic_c=0.001,
)
