"""What every feature method provides."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.features.weights import Weights
from photosorter.photos.pixels import Pixels

Floats = NDArray[np.float32]
Vector = NDArray[Any]
"""One photo, as it is stored: (parts, width). Part 0 describes the whole picture."""


@dataclass(frozen=True)
class Encoder:
    """A method that is ready to run. Any number of threads may call it at once."""

    encode: Callable[[Pixels], Vector]
    encode_closely: Callable[[Pixels], Vector] | None = None
    """Slower and more exact, and comparable with `encode`: for photos that stay in doubt."""
    patches: Callable[[Pixels], Floats] | None = None
    """A descriptor for each cell of a grid that covers the picture: (rows, columns, width)."""
    people: Callable[[Floats], Floats] | None = None
    """From what `patches` gave, the chance that each cell lies on a person: (rows, columns)."""


@dataclass(frozen=True)
class Fitting:
    """How a method learns its state from unlabelled photos."""

    sample: int
    """The most photos that it wants to see."""
    describe: Callable[[Pixels], NDArray[Any]]
    """Runs in the pool, and returns a bounded amount for each photo."""
    fit: Callable[[Iterable[NDArray[Any]]], bytes]


@dataclass(frozen=True)
class Method:
    """A way from pixels to a vector.

    Its `state` is the bytes that `compile` made from the weights, or that `fitting` learned,
    or nothing. The functions import their libraries when called, so listing methods is free.
    """

    name: str
    version: int
    """Raise it whenever the vectors or the state change, so that old ones are not used."""
    side: int | None
    """The least long side, in pixels, that it needs; None for the full picture."""
    dtype: str
    parts: int
    load: Callable[[bytes], Encoder]
    knows: bool = False
    """Its vectors carry built-in knowledge (see `photosorter.knowledge`), and regions."""
    weights: Weights | None = None
    compile: Callable[[dict[str, Floats]], bytes] | None = None
    fitting: Fitting | None = None
    logistic_c: float | None = None
    """If set, `evaluate` by default uses logistic regression with this C, on the raw vectors."""
