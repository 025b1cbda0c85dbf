"""More like this: the photos nearest to one photo."""

import numpy as np

from photosorter.learn.likeness import Floats, Rows

# Distances differ in scale from one method and code to the next, so the default limit is a
# share of how far the query is from the library's far photos, which stand for "unrelated".
# A larger share finds looser likenesses, and lets more strangers in.
FAR_QUANTILE, RELATED_SHARE = 0.9, 0.6
ROUNDING = 1e-5


def nearest(
    codes: Floats, query_code: Floats, count: int, within: float | None = None
) -> tuple[Rows, Floats]:
    """Up to `count` rows, nearest first, and their cosine distances: 0 is the same, 2 opposite.

    `codes` is (photos, k) and `query_code` (k,), both from one `Code.apply`. A photo of the
    library finds itself too.
    """
    distances = 1 - codes @ query_code.ravel()
    distances[distances < ROUNDING] = 0
    if within is None:
        within = RELATED_SHARE * float(np.quantile(distances, FAR_QUANTILE)) if len(codes) else 0
    rows = np.flatnonzero(distances <= within)
    rows = rows[np.argsort(distances[rows], kind="stable")[:count]]
    return rows, distances[rows]
