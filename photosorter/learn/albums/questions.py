"""Which photos to ask the owner about."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.fitting import nearness
from photosorter.learn.albums.guess import Guesses
from photosorter.learn.albums.natures import Nature, Scope
from photosorter.learn.albums.space import Space
from photosorter.learn.albums.tuning import TUNING
from photosorter.learn.vectors import Floats, Rows, sigmoid


def questions(
    space: Space,
    answers: NDArray[np.int8],
    natures: Sequence[Nature],
    guesses: Guesses,
    count: int,
    allowed: NDArray[np.bool_],
) -> list[int]:
    """Up to `count` rows, the most useful first, and no two of one burst.

    A good question is likely to mend a mistake, in its own photo and in others like it.
    """
    answered = np.flatnonzero(answers.any(axis=1))
    decided = answers.all(axis=1) & (answers != Answer.IMPLIED_NO).all(axis=1)
    spent = np.isin(space.shots, space.shots[answered]) & (decided | ~answers.any(axis=1))
    free = space.one_a_shot(allowed & ~spent)
    if not len(free):
        return []
    wrong, sizes, things = _mistakes(space, answers, natures, guesses, free)
    each = max(TUNING.compared, count) // len(wrong) + 1
    best = np.unique([_highest(topic, each) for topic in wrong])
    rows, wrong = free[best], wrong[:, best]

    near = nearness(space.points[rows], space.points[rows])
    known = space.points[answered[: TUNING.compared]]
    fresh = 1 - nearness(space.points[rows], known).max(axis=1, initial=0)
    chosen: list[int] = []
    for _ in range(min(count, len(rows))):
        around = wrong @ near
        # One mistake matters more in a small album.
        scale = fresh / np.sqrt(sizes)[:, None]
        worth = scale * np.sqrt(wrong * around)
        # A thing's look-alikes are wrong all together, and each can seem safe by itself: all the
        # bicycles among Motorbikes. There only the crowd counts, within the things' usual share.
        if (crowds := (scale * around)[things]).any():
            worth[things] = crowds * (worth[things].max() / crowds.max())
        worth[:, chosen] = -1
        pick = int(worth.sum(axis=0).argmax())
        chosen.append(pick)
        fresh = np.minimum(fresh, 1 - near[pick])
        wrong = wrong * (1 - near[pick]).clip(0)
    return [int(row) for row in rows[chosen]]


def _mistakes(
    space: Space, answers: NDArray[np.int8], natures: Sequence[Nature], guesses: Guesses, free: Rows
) -> tuple[Floats, Floats, Rows]:
    """For each topic: the cost to be expected of each free row's guess, and the topic's size. Then
    which topics are things.

    The topics are the albums that have guesses and, while one has none, the search for examples.
    """
    guessed = np.asarray(guesses.scores.any(axis=0))
    odds = Guesses(guesses.scores[free][:, guessed]).odds.T
    costs = np.array([TUNING.stray_cost[n.scope is Scope.KIND] for n in natures], "f4")[guessed]
    wrong = np.where(odds >= TUNING.sure, costs[:, None] * sigmoid(-odds), sigmoid(odds))
    for topic, album in enumerate(np.flatnonzero(guessed).tolist()):
        # Five tabbies may have stood for all cats. Only an answer about another cat can tell.
        if natures[album].scope is Scope.ONE and (heads := natures[album].heads):
            of_kind = space.known[:, heads].max(axis=1) > TUNING.sure
            if not (answers[of_kind, album] < 0).any():
                wrong[topic, of_kind[free] & (odds[topic] < TUNING.unsure)] = 1
    things = np.flatnonzero(np.array([each.scope is Scope.THING for each in natures])[guessed])
    sizes = (guesses.scores[:, guessed] > 0.5).sum(axis=0) + TUNING.neighbours
    if not (len(guessed) and guessed.all()):
        # Falling ever so slightly, so that the candidates are the first rows: a fair sample.
        wrong = np.vstack([wrong, np.linspace(0.5, 0.499, len(free))])
        sizes = np.append(sizes, TUNING.compared * (1 + answers.any(axis=1).sum()))
    return np.asarray(wrong, np.float32), sizes.astype(np.float32), things


def _highest(values: Floats, count: int) -> Rows:
    count = min(count, len(values))
    return np.argpartition(-values, count - 1)[:count]
