"""A slower and more exact look, for the photos that the first look leaves in doubt."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.space import Space
from photosorter.learn.albums.tuning import TUNING
from photosorter.learn.vectors import Floats, Rows, chunks

Closer = Callable[[Rows], tuple[Rows, Space]]
"""Of the rows, those that have had their look so far, and what it showed of them."""


def in_doubt(odds: Floats) -> NDArray[np.bool_]:
    """A photo's own odds decide this, so that it is judged the same in any folder."""
    return (odds > TUNING.doubt[0]) & (odds < TUNING.doubt[1])


def looked_closer(
    space: Space,
    first: Floats,
    doubt: NDArray[np.bool_],
    closer: Closer,
    measure: Callable[[Space], Floats],
) -> Floats:
    """`first` is (photos, any): what `measure` gave at first. `doubt` broadcasts to it."""
    if not doubt.any():
        return first
    # The frames of a burst share one look, and each moves as far as that frame did.
    change = np.zeros_like(first)
    for rows, seen in map(closer, chunks(space.one_a_shot(np.asarray(doubt.any(axis=1))))):
        change[space.shots[rows]] = measure(seen) - first[rows]
    return np.asarray(first + TUNING.closer_share * doubt * change[space.shots], np.float32)
