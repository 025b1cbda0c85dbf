"""Albums of the owner's own, such as Horses or Beach: likeness to the examples, measured against
the fixed reference. No other photo in the folder has a say, so none can change a guess."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photosorter.knowledge import PETS
from photosorter.learn.albums.fitting import fit, likeness_to_the_rest, taught
from photosorter.learn.albums.judge import Evidence, summary_of
from photosorter.learn.albums.space import Space
from photosorter.learn.albums.tuning import TUNING
from photosorter.learn.vectors import Floats, Rows, sigmoid, unit


@dataclass(frozen=True)
class _Lesson:
    wholes: Floats
    """(width, 2): the examples' mean direction, and the line that parts them from the refused."""
    regions: Floats
    """The same for regions."""
    rows: Rows
    left_out: Floats
    """(rows, 3): the answered photos' signs."""
    examples: int


def evidence_for_things(space: Space, answers: NDArray[np.int8]) -> Iterator[Evidence]:
    """For each column of `answers`, from one pass over the photos."""
    assert space.reference
    lessons = [_lesson(space, column) for column in answers.T]
    if not lessons:
        return
    count, parts, width = space.regions.shape
    wholes = np.hstack([each.wholes for each in lessons]).T @ space.points.T
    regions = np.hstack([each.regions for each in lessons]).T @ space.regions.reshape(-1, width).T
    wholes, regions = wholes.reshape(-1, 2, count), regions.reshape(-1, 2, count * parts)
    pet, everyone = sigmoid(space.known[:, PETS].max(axis=1)), np.arange(count)
    for lesson, (whole, line), (region, region_line) in zip(lessons, wholes, regions, strict=True):
        # The region most like the examples speaks for the photo, so a small subject counts too.
        best = parts * everyone + region.reshape(count, parts).argmax(axis=1)
        unlike_pet = -np.maximum(pet - pet[lesson.rows[: lesson.examples]].mean(), 0)
        signs = np.stack([region[best], whole, line + region_line[best], unlike_pet], axis=1)
        signs[lesson.rows, :3] = lesson.left_out
        # A direction in which assorted photos vary much is a weaker mark of the album.
        usual = (
            space.reference.wholes.spread @ np.square(lesson.wholes[:, 0]),
            space.reference.regions.spread @ np.square(lesson.regions[:, 0]),
        )
        yes, no = np.split(lesson.left_out, [lesson.examples])
        yield Evidence(everyone, signs, summary_of(yes, no, *np.sqrt(usual)))


def _lesson(space: Space, answers: NDArray[np.int8]) -> _Lesson:
    assert space.reference
    yes, no = taught(space, answers, TUNING.compared // 2)
    rows, examples = np.concatenate([yes, no]), len(yes)
    points, regions = space.points[rows], space.regions[rows]
    typical = regions[:examples].mean(axis=1)
    typical, marks = (
        space.reference.regions.marks(typical),
        space.reference.wholes.marks(points[:examples]),
    )
    whole, region = unit(marks.sum(axis=0)), unit(typical.sum(axis=0))
    of_regions, of_whole = regions @ region, points @ whole
    of_regions[:examples] = likeness_to_the_rest(regions[:examples], typical)
    of_whole[:examples] = likeness_to_the_rest(points[:examples], marks)
    both = np.hstack([points, regions[np.arange(len(rows)), of_regions.argmax(axis=1)]])
    # The more answers there are, the less any one of them should bend the line.
    alike = both @ both.T / len(rows)
    weights, of_line = fit(alike, (answers[rows] > 0).astype(np.float32), answers[rows])
    line, region_line = np.split(weights @ both / len(rows), [points.shape[1]])
    return _Lesson(
        np.stack([whole, line], axis=1),
        np.stack([region, region_line], axis=1),
        rows,
        np.stack([of_regions.max(axis=1), of_whole, of_line], axis=1),
        examples,
    )
