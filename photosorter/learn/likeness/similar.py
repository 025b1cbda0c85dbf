"""More like this: the photos nearest to one photo."""

import numpy as np

from photosorter.learn.vectors import Floats, Rows, Vectors, chunks, sample, unit

# The nearest photos are ranked again, each blended with its neighbours among them, which evens
# out pose and background. More neighbours favour the same kind over the same look.
SHORTLIST, NEIGHBOURS = 300, 12
# Distances differ in scale from one method to the next, so the default limit is a share of the
# distance to the library's far photos. A larger share finds looser likenesses, and strangers.
FAR_QUANTILE, RELATED_SHARE, FAR_SAMPLE = 0.9, 0.65, 1000
# A handful of photos may all be related: imagined ones, with nothing in common, set its scale.
STRANGERS = 4
ROUNDING = 1e-5


def nearest(
    codes: Floats,
    query_code: Floats,
    count: int,
    within: float | None = None,
    originals: tuple[Vectors, Vectors] | None = None,
) -> tuple[Rows, Floats]:
    """Up to `count` rows, nearest first, and their distances: 0 is the same, 1 nothing in common.

    `codes` is (photos, k) and `query_code` (k,), both from one `Code.apply`. A photo of the
    library finds itself too. Without `within`, unrelated photos stay out. For that, give
    `originals`, the vectors that the codes and the query's code were made from: a code has no
    room for a subject that the library lacks, and puts it among the ones that it knows.
    """
    query_code = query_code.ravel()
    likeness = codes @ query_code
    rows = np.argsort(-likeness)[: max(count, SHORTLIST)]
    anchors = codes[rows[:SHORTLIST]]
    wanted = _blended(query_code[None], anchors)[0]
    distances = 1 - np.concatenate(
        [_blended(codes[part], anchors) @ wanted for part in chunks(rows)]
    )
    distances[distances < ROUNDING] = 0
    if within is None:
        kept = _related(rows, *(originals or (codes, query_code)))
    else:
        kept = distances <= within
    order = np.lexsort((rows[kept], distances[kept]))[:count]
    return rows[kept][order], distances[kept][order]


def _blended(codes: Floats, anchors: Floats) -> Floats:
    likeness = codes @ anchors.T
    likeness[(likeness < 0) | (likeness > 1 - ROUNDING)] = 0
    # In a small folder, a photo's neighbours would be all of its kind, and all would look the same.
    neighbours = NEIGHBOURS * len(anchors) // SHORTLIST
    if not neighbours:
        return codes
    likeness *= likeness >= np.sort(likeness, axis=1)[:, -neighbours, None]
    return unit(codes + likeness**3 @ anchors)


def _related(rows: Rows, vectors: Vectors, query: Vectors) -> Vectors:
    direction = unit(query.ravel())
    typical = np.append(1 - sample(vectors, FAR_SAMPLE) @ direction, np.ones(STRANGERS))
    limit = RELATED_SHARE * np.quantile(typical, FAR_QUANTILE) + ROUNDING
    return np.asarray(1 - unit(vectors[rows]) @ direction <= limit)
