"""From subject masks to a crop, and to the point that a cover centres on."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Heatmap = NDArray[np.float32]  # (rows, cols) in 0..1, covering the whole picture
Box = tuple[float, float, float, float]  # left, top, right, bottom, as shares of the picture

# A region is subject if it is SURE somewhere, and extends as far as it is POSSIBLE: ears, paws and
# tails score lower than a face. A lower POSSIBLE gives safer, looser crops.
SURE, POSSIBLE = 0.8, 0.35
# Regions with less than this share of the largest one's sure patches are specks, not a second pet.
SPECK = 0.05
# With less of what is possible being sure, the mask is a haze and not an outline.
CLARITY = 0.25
# The same two levels for people. They are lower, since a cut face is worse than a loose crop.
PERSON_SURE, PERSON_POSSIBLE = 0.6, 0.2
# On each side: a share of the subject's size, and a share of the picture's long side.
MARGIN, LEAST_MARGIN = 0.04, 0.03
# No side of a crop is less than this share of the picture's short side: it would look coarse.
SMALLEST = 1 / 3
# A free crop that would keep more of the picture than this is not worth making.
NEARLY_WHOLE = 0.8


def crop_box(
    masks: Sequence[Heatmap],
    width: int,
    height: int,
    aspect: float | None,
    people: Heatmap | None = None,
) -> Box | None:
    """The part to keep of a picture of `width` by `height`, or None to leave it whole.

    The first mask is the album's own and decides whether to crop; what the others find is kept too,
    and so is everyone in `people`, however small.
    `aspect` is width over height, or None for any shape. A subject that does not fit in that shape
    gets the nearest shape that holds it.
    """
    found = [_bounds(_subject(mask)) for mask in masks]
    if not found or found[0] is None:
        return None
    if people is not None:
        found.append(_bounds(_people(people)))
    frame = np.array([width, height], float)
    corners = np.reshape([box for box in found if box], (-1, 2)) * frame
    low, high = corners.min(axis=0), corners.max(axis=0)
    margin = MARGIN * (high - low) + LEAST_MARGIN * frame.max()
    start, end = np.maximum(low - margin, 0), np.minimum(high + margin, frame)
    size = np.maximum(end - start, SMALLEST * frame.min())
    if aspect:
        shape = np.array([aspect, 1])
        # The margin gives way to the shape, down to half of the least; the subject never does.
        slim = LEAST_MARGIN * frame.max() / 2
        low, high = np.maximum(low - slim, 0), np.minimum(high + slim, frame)
        size = np.maximum(shape * min((size / shape).max(), (frame / shape).min()), high - low)
    if size.prod() >= frame.prod() * (0.999 if aspect else NEARLY_WHOLE):
        return None
    start = (start + end - size) / 2
    if aspect:
        start = np.minimum(np.maximum(start, high - size), low)
    start = np.maximum(np.minimum(start, frame - size), 0)
    left, top, right, bottom = np.ravel([start / frame, np.minimum((start + size) / frame, 1)])
    return float(left), float(top), float(right), float(bottom)


def focus(mask: Heatmap) -> tuple[float, float]:
    """The middle of the subject as (x, y) shares, or of the picture when the mask is doubtful."""
    subject = _subject(mask)
    if subject is None:
        return 0.5, 0.5
    middle = np.average(np.argwhere(subject) + 0.5, axis=0, weights=mask[subject] ** 2)
    y, x = middle / mask.shape
    return float(x), float(y)


def _bounds(subject: NDArray[np.bool_] | None) -> Box | None:
    if subject is None:
        return None
    places = np.argwhere(subject)
    top, left = places.min(axis=0) / subject.shape
    bottom, right = (places.max(axis=0) + 1) / subject.shape
    return left, top, right, bottom


def _subject(mask: Heatmap) -> NDArray[np.bool_] | None:
    """The patches to keep, or None when the mask is doubtful."""
    from photosorter.opencv import cv2

    possible, sure = mask >= POSSIBLE, mask >= SURE
    if sure.sum() < max(2, CLARITY * possible.sum()):
        return None
    count, regions = cv2.connectedComponents(possible.astype(np.uint8))
    strength = np.bincount(regions[sure], minlength=count)
    return np.asarray(strength >= SPECK * strength.max())[np.asarray(regions, np.intp)]


def _people(heat: Heatmap) -> NDArray[np.bool_] | None:
    from photosorter.opencv import cv2

    if not (sure := heat >= PERSON_SURE).any():
        return None
    _, regions = cv2.connectedComponents((heat >= PERSON_POSSIBLE).astype(np.uint8))
    return np.isin(regions, regions[sure])
