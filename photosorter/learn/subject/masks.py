"""Where an album's subject is in a photo: a window operator over the network's patches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from photosorter.learn.operator.classifiers import logistic
from photosorter.learn.operator.transform import Operator, Pair, train
from photosorter.learn.operator.window import Window, centre_and_surround
from photosorter.learn.subject.outline import Marks, lean, outline
from photosorter.learn.subject.strokes import Stroke
from photosorter.learn.vectors import Floats, unit

WINDOW = Window(3, 3)
# More follows the strokes more closely, and carries less well to other photos.
FREEDOM = 1.0
# A brushed patch counts as this many whose label was only inferred.
BRUSHED = 20
# The weight, in log-odds, of a photo's own subject and background. More clears scenery that the
# operator has never seen; too much also clears a second pet that is unlike the first.
OWN_CONTRAST = 4
# That contrast could make a subject out of nothing. So it needs patches with this chance, and with
# this many times the odds of a blank patch, which is about what unfamiliar scenery scores.
LEAST_CHANCE, ABOVE_BLANK = 0.35, 7
# Strokes are drawn at this many pixels to a patch, and mark the patches they cover this much.
FINE, COVERED = 8, 0.3


@dataclass(frozen=True)
class Subject:
    operator: Operator

    def mask(self, patches: Floats) -> Floats:
        """(rows, cols, features) to (rows, cols): how likely each patch is to be subject."""
        photo = unit(patches)
        chance = self.operator.chance(photo, 1).clip(1e-6, 1 - 1e-6)
        blank = self.operator.chance(np.zeros_like(photo[:1, :1]), 1).item()
        odds = chance / (1 - chance)
        present = (chance > LEAST_CHANCE) & (odds * (1 - blank) > ABOVE_BLANK * blank)
        if np.count_nonzero(present) < 2 or present.all():
            return chance
        seen = unit(_extracted(photo))
        sides = (chance**4 * present, 1 - chance)
        leaning = lean(seen, *(np.tensordot(side / side.sum(), seen) for side in sides))
        odds *= np.exp(OWN_CONTRAST * leaning.clip(-2, 2))
        return np.asarray(odds / (1 + odds), np.float32)


def learn_subject(
    marked: Sequence[tuple[Floats, Sequence[Stroke]]],
    inside: Sequence[Floats],
    outside: Sequence[Floats],
) -> Subject | None:
    """Learn from brushed photos, a few of the album's photos and a few that are not in it.

    Each photo is its patches, (rows, cols, features). None means that nothing stands out.
    """
    brushed = [patches for patches, _ in marked]
    plain = [p for p in inside if not any(np.array_equal(p, other) for other in brushed)]
    if not (count := len(brushed) + len(plain)):
        return None
    photos = [unit(patches) for patches in (*brushed, *plain, *outside)]
    marks = [_paint(strokes, *patches.shape[:2]) for patches, strokes in marked]
    marks += [np.zeros(photo.shape[:2], np.int8) for photo in photos[len(marked) :]]
    extracted = [_extracted(photo) for photo in photos]
    seen = [unit(each) for each in extracted]
    labels = outline(seen[:count], marks[:count], seen[count:])
    if labels is None or not all(any(side in label for label in labels) for side in (1, -1)):
        return None
    pairs = (
        Pair(photo, (label > 0).astype(np.uint32), np.where(mark, BRUSHED, label != 0))
        for photo, label, mark in zip(extracted, labels, marks, strict=True)
    )
    # The windows are read already. Sampling them whole would take nine times the memory.
    trained = train(pairs, Window(1, 1), centre_and_surround, partial(logistic, freedom=FREEDOM))
    return Subject(replace(trained, window=WINDOW))


def _paint(strokes: Sequence[Stroke], rows: int, columns: int) -> Marks:
    """1 where the subject was brushed, -1 for background. Later strokes cover earlier ones."""
    from photosorter.opencv import cv2

    marks = np.zeros((rows, columns), np.int8)
    size = np.array([columns, rows]) * FINE
    for stroke in (stroke for stroke in strokes if stroke.points):
        canvas = np.zeros(size[::-1], np.uint8)
        # The first point is doubled so that a single click draws a dot.
        line = (np.array([stroke.points[0], *stroke.points]) * size).astype(np.int32)
        cv2.polylines(canvas, [line], False, 1, max(round(2 * stroke.radius * size.max()), 1))
        cover = canvas.reshape(rows, FINE, columns, FINE).mean(axis=(1, 3))
        # A brush too thin to cover any patch marks those it covers most.
        marks[cover > min(COVERED, cover.max() / 2)] = 1 if stroke.subject else -1
    return marks


def _extracted(photo: Floats) -> Floats:
    """The photo as the operator's classifier will see it."""
    return np.stack([centre_and_surround(row) for row in WINDOW.views(photo)])
