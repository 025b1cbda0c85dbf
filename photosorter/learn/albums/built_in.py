"""Albums of a whole kind, such as Cats: the built-in odds, corrected near the answers."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.closer import Closer, in_doubt, looked_closer
from photosorter.learn.albums.fitting import fit, nearness
from photosorter.learn.albums.space import Space
from photosorter.learn.albums.tuning import TUNING
from photosorter.learn.vectors import Floats, chunks


def built_in_odds(space: Space, heads: Collection[int], closer: Closer | None) -> Floats:
    """`space.known`, with a closer look wherever one of these heads is in doubt."""
    if closer is None:
        return space.known
    doubt = in_doubt(space.known) & np.isin(np.arange(space.known.shape[1]), list(heads))
    return looked_closer(space, space.known, doubt, closer, lambda seen: seen.known)


def corrected(space: Space, odds: Floats, answers: NDArray[np.int8]) -> Floats:
    """An answer moves only photos like its own, and only by as much as it was a surprise.

    So confirming what was known already changes nothing, however often it is done.
    """
    # Choosing Holiday for a photo with a cat in plain view does not say that it is no cat.
    rows = space.one_a_shot(
        (answers != 0) & ((answers != Answer.IMPLIED_NO) | (odds < TUNING.doubt[1]))
    )
    side = np.sign(answers[rows])
    surprise = side * np.clip(TUNING.settled - side * odds[rows], 0, 2 * TUNING.settled)
    if not surprise.any():
        return odds
    kept = np.argsort(-np.abs(surprise), kind="stable")[: TUNING.compared // 2]
    rows, points = rows[kept], space.points[rows[kept]]
    weights, left_out = fit(nearness(points, points), surprise[kept], answers[rows])
    change = np.concatenate([nearness(part, points) @ weights for part in chunks(space.points)])
    change[rows] = left_out
    return np.asarray(odds + change, np.float32)
