"""Albums of one pet or one breed, which choose among the photos of their kind.

Likeness is measured from the average cat or dog of the reference, so a stranger scores about 0.
The folder's other pets refine it: they show which differences are only pose and light.
"""

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.closer import Closer
from photosorter.learn.albums.fitting import fit, likeness_to_the_rest, nearness, taught
from photosorter.learn.albums.judge import Evidence, summary_of
from photosorter.learn.albums.natures import Nature, average_of
from photosorter.learn.albums.neighbours import blended, without_poses
from photosorter.learn.albums.space import WIDTH, Space
from photosorter.learn.albums.tuning import TUNING
from photosorter.learn.vectors import Floats, Rows, unit


def odds_for_one(
    space: Space, known: Floats, answers: NDArray[np.int8], nature: Nature, closer: Closer | None
) -> Floats:
    """`known` is the built-in odds, as exact as they are to be had."""
    assert space.reference
    anything = np.full(len(known), np.inf, np.float32)
    kind = known[:, nature.heads].max(axis=1) if nature.heads else anything
    of_kind = kind > TUNING.doubt[0]
    evidence = evidence_for_one(space, answers, of_kind, average_of(space, nature.heads), closer)
    judged = space.reference.pet_judge(evidence)
    # The frames of a burst follow the one that was compared.
    by_shot = np.full(len(known), np.nan, np.float32)
    by_shot[space.shots[evidence.rows]] = judged
    own = by_shot[space.shots]
    odds = np.where(np.isnan(own), _extended(space, evidence.rows, judged), own)
    # Likeness to the examples can outweigh the heads' doubt about the kind, but not their denial.
    denied = kind + min(odds.min(), 0)
    return np.where(of_kind, np.minimum(odds, kind - TUNING.unsure), denied).astype(np.float32)


def evidence_for_one(
    space: Space,
    answers: NDArray[np.int8],
    of_kind: NDArray[np.bool_],
    average: Floats,
    closer: Closer | None,
) -> Evidence:
    """About the answered photos, and those others of the kind that show the album best."""
    yes, no = taught(space, answers * (of_kind | (answers > 0)), TUNING.compared // 4)
    answered, examples = np.concatenate([yes, no]), len(yes)
    rows = np.concatenate([answered, _company(space, answers, of_kind, average, yes)])
    points = space.points[rows] - average
    if closer and examples >= TUNING.worth_a_look:  # two looks err differently
        looked, seen = closer(rows)
        points[np.isin(rows, looked)] += seen.points - average
    points = unit(points)
    plain = points @ unit(points[:examples].sum(axis=0))
    plain[:examples] = likeness_to_the_rest(points[:examples], points[:examples])

    steady = without_poses(points)
    signs, said = [plain], answers[answered]
    for view in (steady, blended(steady)):
        near = nearness(view, view[: len(answered)])
        weights, left_out = fit(near[: len(answered)], (said > 0).astype(np.float32), said)
        signs.append(np.concatenate([left_out, near[len(answered) :] @ weights]))
    np.fill_diagonal(near, 0)
    to_yes, to_no = near[:, :examples].max(axis=1), near[:, examples:].max(axis=1, initial=0)
    signs.append(to_yes / (to_yes + to_no + np.float32(np.exp(-1 / TUNING.reach))))
    # Examples fall at random among an album's photos, so their ranks tell how large it is.
    signs.append(-np.log1p(np.argsort(np.argsort(-signs[2]))) / 4)
    stacked = np.stack(signs, axis=1, dtype=np.float32)

    # In a home's own folder, nearly every pet is as near to an answered one as those are to
    # each other. Among strangers, most are not.
    explained = TUNING.reach * np.log(np.maximum(np.maximum(to_yes, to_no), 1e-9))
    folder = np.log(len(rows)), plain.mean(), explained[: len(answered)].mean()
    summary = summary_of(
        stacked[:examples],
        stacked[examples : len(answered)],
        *folder,
        *np.quantile(explained, [0.2, 0.5]),
    )
    return Evidence(rows, stacked, summary)


def _extended(space: Space, rows: Rows, odds: Floats) -> Floats:
    """Odds for all the photos, by a straight line through those of the compared `rows`."""
    points = np.pad(space.points[rows], ((0, 0), (0, 1)), constant_values=1)
    # A photo unlike all that were compared is out.
    lifted = np.clip(odds, -TUNING.settled, TUNING.settled) + TUNING.settled
    gram = points.T @ points + TUNING.slack * np.eye(WIDTH + 1, dtype=np.float32)
    line = np.linalg.solve(gram, points.T @ lifted)
    return np.asarray(space.points @ line[:-1] + line[-1] - TUNING.settled, np.float32)


def _company(
    space: Space, answers: NDArray[np.int8], of_kind: NDArray[np.bool_], average: Floats, yes: Rows
) -> Rows:
    """The nearest photos, or an even sample of many more if the album is larger than that."""
    rows = space.one_a_shot(of_kind & ~np.isin(space.shots, space.shots[answers != 0]))
    if len(rows) <= TUNING.compared:
        return rows
    examples = space.points[yes] - average
    direction = unit(examples.sum(axis=0))
    alike = (space.points @ direction)[rows] - average @ direction
    usual = np.median(likeness_to_the_rest(examples, examples)) if len(yes) > 1 else np.inf
    reached = max(TUNING.compared, 8 * int((alike > usual).sum()))
    return np.sort(rows[np.argsort(-alike)[:reached]])[: TUNING.compared]
