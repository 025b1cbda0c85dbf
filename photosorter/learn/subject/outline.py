"""Label every patch of a few photos as subject or background, from strokes or from a hunch.

A photo here is its unit-length descriptors, (rows, cols, features). Marks and labels are
(rows, cols): 1 for subject, -1 for background, 0 for unknown.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.vectors import Floats

Marks = NDArray[np.int8]
Chosen = NDArray[np.bool_]

# The share of all patches that the hunch starts from: about the heads, even of small pets.
SEEDS = 0.05
ROUNDS = 20
# The strokes' share of each side's mean. Less lets the outline drift from what was brushed to
# whatever stands out; more stops it growing from a brushed back to the whole animal.
ANCHOR = 0.2
# Patches that lean less than this stay unknown; so do outside ones that lean away only a little.
DOUBT, OTHER_PET = 0.12, 0.2
# A patch with this cosine to a brushed one is the same stuff, whichever mean is nearer.
ALIKE = 0.75
# An album of landscapes has no subject. A hunch is dropped if it covers the rims of the photos
# this much, relative to their middles, or is found in less than this share of them.
SPRAWL, COMMON = 0.65, 0.6


def outline(
    photos: Sequence[Floats], marks: Sequence[Marks], outside: Sequence[Floats]
) -> list[Marks] | None:
    """Labels for the album's `photos`, then for those `outside` it; None if nothing stands out."""
    every = np.concatenate([_flat(photo) for photo in (*photos, *outside)])
    given = np.concatenate([mark.ravel() for mark in marks])
    own = every[: len(given)]
    seeds = given > 0
    if not (brushed := seeds.any()):
        hunch = _hunch(photos, outside, own[given < 0])
        seeds = (hunch > np.quantile(hunch, 1 - SEEDS)) & (given == 0)
    rim = np.concatenate([_rim(photo).ravel() for photo in photos])
    # Growing from a head to the body fills the middles; leaking into the scenery fills the rims.
    subject = max(
        _grow(own, seeds, given), key=lambda s: np.subtract(*_cover(s, rim)), default=None
    )
    if subject is None:
        return None
    if not brushed:
        middles, rims = _cover(subject, rim)
        found = [np.count_nonzero(part) > 2 for part in _split(subject, photos)]
        if rims >= SPRAWL * middles or np.mean(found) < COMMON:
            return None
    leaning = lean(every, *_means(own, subject, given))
    labels = (np.sign(leaning) * (abs(leaning) > DOUBT)).astype(np.int8)
    # Outside the album, what half resembles the subject may be another pet, which is no background.
    labels[len(own) :][(leaning[len(own) :] > -OTHER_PET) & (labels[len(own) :] < 0)] = 0
    if given.any():
        likeness = every @ own[given != 0].T
        alike = likeness.max(axis=1) > ALIKE
        labels[alike] = given[given != 0][likeness.argmax(axis=1)[alike]]
    labels[: len(own)] = np.where(given, given, labels[: len(own)])
    return _split(labels, [*photos, *outside])


def lean(patches: Floats, subject: Floats, background: Floats) -> Floats:
    """Where each patch lies between two means: 0.5 at the subject's, -0.5 at the background's."""
    gap = subject - background
    return np.asarray((patches @ gap - (subject + background) @ gap / 2) / (gap @ gap + 1e-6))


def _grow(patches: Floats, subject: Chosen, given: Marks) -> Iterator[Chosen]:
    """The rounds of two-means from the seeds on, for as long as both sides have patches."""
    for done in range(ROUNDS + 1):
        if subject.all() or not subject.any():
            return
        if done:
            yield subject
        leaning = lean(patches, *_means(patches, subject, given))
        subject = np.where(given, given > 0, leaning > 0)


def _means(patches: Floats, subject: Chosen, given: Marks) -> Floats:
    """(2, features): the means of subject and background, each drawn towards its strokes."""
    sides, brushed = np.stack([subject, ~subject]), np.stack([given > 0, given < 0])
    weights = sides / sides.sum(axis=1, keepdims=True) * (1 - ANCHOR)
    weights += brushed / brushed.sum(axis=1, keepdims=True).clip(1) * ANCHOR
    return np.asarray((weights / weights.sum(axis=1, keepdims=True)).astype(np.float32) @ patches)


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


def _cover(subject: Chosen, rim: Chosen) -> tuple[float, float]:
    """The shares of the photos' middles and of their rims that are subject."""
    return float(subject[~rim].sum()) / max(int((~rim).sum()), 1), float(subject[rim].mean())


def _split(values: NDArray[Any], photos: Sequence[Floats]) -> list[NDArray[Any]]:
    parts = np.split(values, np.cumsum([len(_flat(photo)) for photo in photos])[:-1])
    return [part.reshape(photo.shape[:2]) for part, photo in zip(parts, photos, strict=True)]


def _rim(photo: Floats) -> Chosen:
    rim = np.ones(photo.shape[:2], bool)
    rim[1:-1, 1:-1] = False
    return rim


def _flat(photo: Floats) -> Floats:
    return photo.reshape(-1, photo.shape[-1])
