"""The evaluate command."""

import math
from argparse import Namespace
from collections.abc import Sequence

import numpy as np

from photosorter.cli.opening import method
from photosorter.cli.output import Result, shown, skipped_lines
from photosorter.features.classic.pixels import PIXELS
from photosorter.library import evaluate as evaluation

MEASURES = ("precision", "recall", "f1")


def evaluate(arguments: Namespace) -> Result:
    with method(arguments) as (features, progress):
        result = evaluation.evaluate(
            arguments.folder,
            features,
            arguments.learner,
            share=arguments.train,
            clicks=arguments.clicks,
            seed=arguments.seed,
            progress=progress,
        )
    if arguments.plot:
        _plot(arguments, result, pictures=features == PIXELS.name)
    counts = result.confusion
    right, support, given = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    measures = np.stack([right / given.clip(1), right / support, 2 * right / (support + given)], 1)
    accuracy = float(right.sum() / counts.sum())
    names = list(map(shown, result.albums))
    figures = [[*(f"{m:.3f}" for m in row), n] for row, n in zip(measures, support, strict=True)]
    lines = [
        f"Accuracy {accuracy:.2%} on {counts.sum():,} photos, from {result.answered:,} answers.",
        *_table("", names, ("precision", "recall", "F1", "support"), figures),
        *_table("really \\ sorted as", names, names, counts.tolist()),
        *skipped_lines(result.skipped),
    ]
    albums = {
        name: dict(zip(MEASURES, row, strict=True)) | {"support": count}
        for name, row, count in zip(result.albums, measures.tolist(), support.tolist(), strict=True)
    }
    data = {"accuracy": accuracy, "albums": albums, "confusion": counts.tolist()}
    return Result(data | {"skipped": [s._asdict() for s in result.skipped]}, "\n".join(lines))


def _table(
    corner: str, rows: Sequence[str], columns: Sequence[str], cells: Sequence[Sequence[object]]
) -> list[str]:
    left, width = max(map(len, (corner, *rows))), max(9, *map(len, columns)) + 2
    return [""] + [
        name.ljust(left) + "".join(str(cell).rjust(width) for cell in line)
        for name, line in zip((corner, *rows), (columns, *cells), strict=True)
    ]


def _plot(arguments: Namespace, result: evaluation.Evaluation, *, pictures: bool) -> None:
    from photosorter.cli.plot import draw

    names = list(map(shown, result.albums))
    if not pictures:
        draw(arguments.plot, names, result.scores, result.truth)
        return
    first, second = result.means[:2].reshape(2, math.isqrt(result.means.shape[1]), -1)
    means = [(f"Mean of {names[0]}", first), (f"Mean of {names[1]}", second)]
    draw(arguments.plot, names, result.scores, result.truth, means, first - second)
