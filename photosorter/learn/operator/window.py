"""What an operator sees around each place, and the ways to make a vector of that."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from photosorter.errors import PhotoSorterError
from photosorter.learn.vectors import Floats

# Views, (n, window height, window width, channels), to vectors, (n, features).
Extractor = Callable[[NDArray[Any]], Floats]

LONGEST_SIDE = 51


@dataclass(frozen=True)
class Window:
    height: int
    width: int

    def __post_init__(self) -> None:
        if not all(side % 2 and 0 < side <= LONGEST_SIDE for side in (self.height, self.width)):
            raise PhotoSorterError(
                f"A window of {self.height}x{self.width} cannot be used: "
                f"each side must be an odd number from 1 to {LONGEST_SIDE}"
            )

    def views(self, image: NDArray[Any]) -> NDArray[Any]:
        """(h, w, channels) to a view of (h, w, height, width, channels); edges are repeated."""
        reach = ((self.height // 2,) * 2, (self.width // 2,) * 2, (0, 0))
        padded = np.pad(image, reach, mode="edge")
        return sliding_window_view(padded, (self.height, self.width, image.shape[2]))[:, :, 0]


def raw_values(views: NDArray[Any]) -> Floats:
    """Every byte in the window, scaled to -1..1."""
    vectors = views.reshape(len(views), -1).astype(np.float32)
    vectors -= 127.5
    vectors /= 127.5
    return vectors


def centre_and_surround(views: NDArray[Any]) -> Floats:
    """The centre's descriptor blended with the window's mean, which steadies a lone odd patch."""
    centre = views[:, views.shape[1] // 2, views.shape[2] // 2]
    return np.asarray((centre + views.mean(axis=(1, 2))) / 2, np.float32)
