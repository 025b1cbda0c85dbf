"""What photos say about each other without any answer: neighbours mostly show the same thing."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.fitting import taught
from photosorter.learn.albums.space import Space
from photosorter.learn.albums.tuning import TUNING
from photosorter.learn.likeness.poses import nearest_others, shrinking
from photosorter.learn.vectors import Floats, Rows, chunks, unit


def without_poses(points: Floats) -> Floats:
    """Shrink the ways in which neighbours differ: pose, light and background."""
    if len(points) < TUNING.neighbours:
        return points
    # Few photos show those ways less reliably.
    floor, shrunk = TUNING.shrink_floor + points.shape[1] / len(points), points
    for _ in range(2):
        others, _ = nearest_others(shrunk, TUNING.neighbours)
        shrunk = unit(points @ shrinking(points, others, floor))
    return shrunk


def blended(points: Floats) -> Floats:
    """Each point averaged along chains of neighbours, so that a cluster draws together."""
    if len(points) < TUNING.neighbours:
        return points
    others, alike = nearest_others(points, TUNING.neighbours)
    links = np.zeros((len(points), len(points)), np.float32)
    np.put_along_axis(links, others, np.exp(alike / TUNING.reach), axis=1)
    links = links + links.T
    scale = links.sum(axis=1) ** -0.5
    links *= TUNING.blend * scale * scale[:, None]
    return unit(np.linalg.solve(np.eye(len(points), dtype=np.float32) - links, points))


def agreed(
    space: Space, odds: Floats, answers: NDArray[np.int8], points_of: Callable[[Rows], Floats]
) -> Floats:
    """Each doubtful photo's odds, drawn towards those of its close neighbours.

    A horse with a rider then follows the other horses, and a motorbike the other motorbikes. It is
    an average, so a folder in which nothing is sure stays so, unless it lies close to an example.
    """
    answered = np.concatenate(taught(space, answers, TUNING.compared // 4))
    free = space.one_a_shot(~np.isin(space.shots, space.shots[answers != Answer.NONE]))
    reached = max(TUNING.compared, int((odds[free] > TUNING.doubt[0]).sum()))
    if reached < len(free):
        free = np.sort(free[np.argpartition(-odds[free], reached)[:reached]])
    # In a large folder a fair sample is solved, and the other photos near the cut follow it.
    solved, rest = np.split(free, [TUNING.compared])
    others = points_of(np.concatenate([solved, answered])).T / np.float32(TUNING.close[1])

    def pulls_on(rows: Rows) -> Floats:
        pulls = points_of(rows) @ others
        pulls -= TUNING.close[0] / TUNING.close[1]
        return np.asarray(np.exp(pulls, out=pulls), np.float32)

    own = np.clip(odds, -TUNING.settled, TUNING.settled)
    said = TUNING.settled * np.sign(answers[answered]).astype(np.float32)
    pulls = pulls_on(solved)
    np.fill_diagonal(pulls[:, : len(solved)], 0)
    pulls *= TUNING.blend / (pulls.sum(axis=1, keepdims=True) + 1)
    among, to_answers = np.split(pulls, [len(solved)], axis=1)
    start = (1 - pulls.sum(axis=1)) * own[solved] + to_answers @ said
    found = np.linalg.solve(np.eye(len(solved), dtype=np.float32) - among, start)
    change, theirs = np.zeros_like(odds), np.concatenate([found, said])
    change[space.shots[solved]] = found - own[solved]
    for rows in chunks(rest[np.abs(odds[rest]) < -TUNING.unsure]):
        pulls = pulls_on(rows)
        total = pulls.sum(axis=1)
        drawn = (pulls @ theirs - total * own[rows]) / (total + 1)
        change[space.shots[rows]] = TUNING.blend * drawn
    return np.asarray(odds + change[space.shots], np.float32)
