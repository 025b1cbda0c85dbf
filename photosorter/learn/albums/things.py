"""Albums of the owner's own, such as Horses or Beach: likeness to the examples, measured against
the fixed reference. Of the other photos in the folder, only close neighbours have a say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from photosorter.knowledge import PETS
from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.closer import Closer, in_doubt, looked_closer
from photosorter.learn.albums.fitting import fit, likeness_to_the_rest, taught
from photosorter.learn.albums.judge import Evidence, summary_of
from photosorter.learn.albums.neighbours import agreed
from photosorter.learn.albums.space import Space
from photosorter.learn.albums.tuning import TUNING
from photosorter.learn.vectors import CHUNK, Floats, Rows, sigmoid, unit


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
    pets: float
    """The share of the examples that show a pet."""
    summary: Floats


def odds_for_things(space: Space, answers: NDArray[np.int8], closer: Closer | None) -> Floats:
    """(albums, photos), for the columns of `answers`."""
    assert space.reference
    odds = np.zeros(answers.T.shape, np.float32)
    for album, (lesson, evidence) in enumerate(evidence_for_things(space, answers, closer)):
        judged = space.reference.thing_judge(evidence)
        odds[album] = agreed(space, judged, answers[:, album], partial(_subjects, space, lesson))
    # A motorbike is rather like a bicycle. Albums that share an example are no rivals.
    examples = answers[(answers > 0).any(axis=1)] > 0
    lead = np.zeros_like(odds)
    for album, rivals in enumerate(~(examples.T @ examples)):
        lead[album] = odds[rivals].max(axis=0, initial=0) - np.maximum(odds[album], 0)
    return np.asarray(odds - np.clip(lead, 0, TUNING.rivalry), np.float32)


def _subjects(space: Space, lesson: _Lesson, rows: Rows) -> Floats:
    """Each photo as a unit vector of its whole and of its region most like the album."""
    regions = space.regions(rows)
    best = regions[np.arange(len(rows)), (regions @ lesson.regions[:, 0]).argmax(axis=1)]
    return unit(np.hstack([space.points[rows], best]))


def evidence_for_things(
    space: Space, answers: NDArray[np.int8], closer: Closer | None
) -> Iterator[tuple[_Lesson, Evidence]]:
    assert space.reference
    lessons = [_lesson(space, column) for column in answers.T]
    for own, lesson, evidence in zip(answers.T, lessons, _evidence(space, lessons), strict=True):
        signs = evidence.signs
        signs[lesson.rows, :3] = lesson.left_out
        if closer and lesson.examples >= TUNING.worth_a_look:
            doubt = in_doubt(space.reference.thing_judge(evidence)) & (own == Answer.NONE)
            signs = looked_closer(space, signs, doubt[:, None], closer, partial(_signs, lesson))
        yield lesson, replace(evidence, signs=signs)


def _signs(lesson: _Lesson, space: Space) -> Floats:
    return next(_evidence(space, [lesson])).signs


def _evidence(space: Space, lessons: Sequence[_Lesson]) -> Iterator[Evidence]:
    """For each lesson, from one pass over the photos."""
    if not lessons:
        return
    count, parts, width = space.region_steps.shape
    of_wholes = np.stack([each.wholes for each in lessons], axis=2).reshape(-1, 2 * len(lessons))
    of_regions = np.stack([each.regions for each in lessons], axis=2).reshape(width, -1)
    signs = np.empty((len(lessons), count, 4), np.float32)
    for rows in (slice(start, start + CHUNK) for start in range(0, count, CHUNK)):
        whole, line = np.split(of_wholes.T @ space.points[rows].T, 2)
        each = of_regions.T @ space.regions(rows).reshape(-1, width).T
        alike, region_lines = each.reshape(2, len(lessons), -1, parts).transpose(0, 3, 1, 2)
        # The region most like the examples speaks for the photo, so a small subject counts too.
        region, region_line = alike[0], region_lines[0]
        for other, other_line in zip(alike[1:], region_lines[1:], strict=True):
            region_line = np.where(other > region, other_line, region_line)
            region = np.maximum(region, other)
        signs[:, rows, 0], signs[:, rows, 1], signs[:, rows, 2] = region, whole, line + region_line
    pet = _pet(space.known)
    for own, lesson in zip(signs, lessons, strict=True):
        own[:, 3] = -np.maximum(pet - lesson.pets, 0)
        yield Evidence(np.arange(count), own, lesson.summary)


def _pet(known: Floats) -> Floats:
    return sigmoid(known[:, PETS].max(axis=1))


def _lesson(space: Space, answers: NDArray[np.int8]) -> _Lesson:
    reference = space.reference
    assert reference
    yes, no = taught(space, answers, TUNING.compared // 2)
    rows, examples = np.concatenate([yes, no]), len(yes)
    points, regions = space.points[rows], space.regions(rows)
    typical = reference.regions.marks(regions[:examples].mean(axis=1))
    marks = reference.wholes.marks(points[:examples])
    whole, region = unit(marks.sum(axis=0)), unit(typical.sum(axis=0))
    of_regions, of_whole = regions @ region, points @ whole
    of_regions[:examples] = likeness_to_the_rest(regions[:examples], typical)
    of_whole[:examples] = likeness_to_the_rest(points[:examples], marks)
    both = np.hstack([points, regions[np.arange(len(rows)), of_regions.argmax(axis=1)]])
    # The more answers there are, the less any one of them should bend the line.
    alike = both @ both.T / len(rows)
    weights, of_line = fit(alike, (answers[rows] > 0).astype(np.float32), answers[rows])
    line, region_line = np.split(weights @ both / len(rows), [points.shape[1]])
    left_out = np.stack([of_regions.max(axis=1), of_whole, of_line], axis=1)
    # A direction in which assorted photos vary much is a weaker mark of the album.
    usual = reference.wholes.spread @ np.square(whole), reference.regions.spread @ np.square(region)
    return _Lesson(
        np.stack([whole, line], axis=1),
        np.stack([region, region_line], axis=1),
        rows,
        left_out,
        examples,
        float(_pet(space.known[yes]).mean()),
        summary_of(left_out[:examples], left_out[examples:], *np.sqrt(usual)),
    )
