"""Label every patch of a few photos as subject or background, from strokes or from a hunch.

A photo here is its unit-length descriptors, (rows, cols, features). Marks and labels are
(rows, cols): 1 for subject, -1 for background, 0 for unknown.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.operator.window import Floats

Marks = NDArray[np.int8]

# The share of all patches that the hunch starts from: about the heads, even of small pets.
SEEDS = 0.05
ROUNDS = 8
# The strokes' share of each side's mean. Less lets the outline drift from what was brushed to
# whatever stands out; more stops it growing from a brushed back to the whole animal.
ANCHOR = 0.3
# Patches this near the boundary stay unknown; the two means are at -0.5 and 0.5.
DOUBT = 0.12
# A patch with this cosine to a brushed one is the same stuff, whichever mean is nearer.
ALIKE = 0.75
# A hunch is dropped if it covers the rims of the photos this much, relative to their middles.
SPRAWL = 0.75


def outline(
    photos: Sequence[Floats], marks: Sequence[Marks], outside: Sequence[Floats]
) -> list[Marks] | None:
    """Labels for the album's `photos`, then for those `outside` it; None if nothing stands out."""
    every = np.concatenate([_flat(photo) for photo in (*photos, *outside)])
    given = np.concatenate([mark.ravel() for mark in marks])
    own = every[: len(given)]
    subject = given > 0
    if not (brushed := subject.any()):
        hunch = _hunch(photos, outside, own[given < 0])
        subject = hunch > np.quantile(hunch, 1 - SEEDS)
    lean = np.zeros(len(every), np.float32)
    for _ in range(ROUNDS):
        if subject.all() or not subject.any():
            return None
        near, far = _mean(own, subject, given > 0), _mean(own, ~subject, given < 0)
        gap = near - far
        lean = (every @ gap - (near + far) @ gap / 2) / max(gap @ gap, 1e-6)
        subject = np.where(given, given > 0, lean[: len(own)] > 0)
    rim = np.concatenate([_rim(photo).ravel() for photo in photos])
    if not brushed and (rim.all() or subject[rim].mean() >= SPRAWL * subject[~rim].mean()):
        return None
    labels = (np.sign(lean) * (abs(lean) > DOUBT)).astype(np.int8)
    if given.any():
        likeness = every @ own[given != 0].T
        alike = likeness.max(axis=1) > ALIKE
        labels[alike] = given[given != 0][likeness.argmax(axis=1)[alike]]
    labels[: len(own)] = np.where(given, given, labels[: len(own)])
    # Outside the album, what looks like the subject is another pet, which a crop must not cut.
    labels[len(own) :] = labels[len(own) :].clip(max=0)
    grids = [photo.shape[:2] for photo in (*photos, *outside)]
    parts = np.split(labels, np.cumsum([rows * columns for rows, columns in grids])[:-1])
    return [part.reshape(grid) for part, grid in zip(parts, grids, strict=True)]


def _hunch(photos: Sequence[Floats], outside: Sequence[Floats], background: Floats) -> Floats:
    """For each patch: how much better it matches the album's other photos than it does the rest."""
    # Neighbouring patches are alike, so every second one is enough to compare with.
    middles = [photo[~_rim(photo)][::2] for photo in photos]
    rims = [photo[_rim(photo)][::2] for photo in photos]
    rest = [_flat(photo[::2, ::2]) for photo in outside]
    scores = []
    for index, photo in enumerate(map(_flat, photos)):
        others = [other for other in range(len(photos)) if other != index] or [index]
        against = [[rims[other] for other in others], rest, [background] * bool(len(background))]
        score = _match(photo, [middles[other] for other in others])
        scores.append(score - np.mean([_match(photo, sets) for sets in against if sets], axis=0))
    return np.concatenate(scores)


def _match(patches: Floats, sets: Sequence[Floats]) -> Floats:
    """Each patch's cosine to its best match in a set, averaged over the sets."""
    best = [(patches @ each.T).max(axis=1, initial=-1) for each in sets]
    return np.asarray(np.mean(best, axis=0))


def _mean(patches: Floats, side: NDArray[np.bool_], brushed: NDArray[np.bool_]) -> Floats:
    weights = side / side.sum() * (1 - ANCHOR) + brushed / max(brushed.sum(), 1) * ANCHOR
    return np.asarray((weights / weights.sum()).astype(np.float32) @ patches)


def _rim(photo: Floats) -> NDArray[np.bool_]:
    rim = np.ones(photo.shape[:2], bool)
    rim[1:-1, 1:-1] = False
    return rim


def _flat(photo: Floats) -> Floats:
    return photo.reshape(-1, photo.shape[-1])
