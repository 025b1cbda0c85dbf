"""`operator train`, `apply` and `eval`."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable
from pathlib import Path

from photosorter.cli.output import Result, counted, progress

# The names in learn.operator.classifiers, which is too heavy to import for --help.
CLASSIFIERS = ("neural", "tree", "logistic")
DEFAULT_WINDOW = "15x15"

_PATHS = {
    "before": "a folder of pictures",
    "after": "a folder with the wanted output for each picture, under the same name",
    "file": "the operator file",
    "in": "a folder of pictures",
    "out": "the folder for the results",
}


def add(
    commands: argparse._SubParsersAction[argparse.ArgumentParser], shared: argparse.ArgumentParser
) -> None:
    about = "learn a picture transform from before-and-after pairs"
    parser = commands.add_parser("operator", help=about, description=about)
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def action(
        name: str, run: Callable[[argparse.Namespace], Result], paths: str, about: str
    ) -> argparse.ArgumentParser:
        parser = actions.add_parser(name, parents=[shared], help=about, description=about)
        for path in paths.split():
            parser.add_argument(path, type=Path, metavar=path.upper(), help=_PATHS[path])
        parser.add_argument(
            "--mask",
            type=Path,
            metavar="DIR",
            help="a folder with a mask for each picture; only non-black pixels count or change",
        )
        parser.set_defaults(run=run)
        return parser

    train = action("train", _train, "before after file", "learn an operator and save it")
    train.add_argument(
        "--window",
        type=_window,
        default=DEFAULT_WINDOW,
        metavar="HxW",
        help="the pixels seen around each pixel; odd sides (default: %(default)s)",
    )
    train.add_argument(
        "--classifier",
        choices=CLASSIFIERS,
        default=CLASSIFIERS[0],
        help="what learns the output (default: %(default)s)",
    )
    action("apply", _apply, "file in out", "transform a folder of pictures")
    action("eval", _evaluate, "file before after", "measure the share of wrong pixels")


def _window(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"(\d+)[xX](\d+)", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a height and a width, such as 9x7")
    return int(sides[1]), int(sides[2])


def _train(args: argparse.Namespace) -> Result:
    from photosorter.library.operators import train_operator

    with progress("Training") as report:
        trained = train_operator(
            args.before, args.after, args.file, args.mask, args.window, args.classifier, report
        )
    return Result(
        {"file": str(args.file), "pairs": trained.pairs, "levels": trained.levels},
        f"Saved {args.file} from {counted(trained.pairs, 'pair')}, with {trained.levels} levels",
    )


def _apply(args: argparse.Namespace) -> Result:
    from photosorter.library.operators import apply_operator

    source = getattr(args, "in")
    with progress("Applying") as report:
        applied = apply_operator(args.file, source, args.out, args.mask, report)
    files = [{"path": path.relative_to(args.out).as_posix()} for path in applied.written]
    skipped = [
        {"path": path.relative_to(source).as_posix(), "reason": reason}
        for path, reason in applied.skipped
    ]
    lines = [f"Skipped {reason}" for _, reason in applied.skipped]
    lines.append(f"Wrote {counted(len(files), 'picture')} to {args.out}")
    return Result({"files": files, "skipped": skipped}, "\n".join(lines))


def _evaluate(args: argparse.Namespace) -> Result:
    from photosorter.library.operators import evaluate_operator

    with progress("Evaluating") as report:
        scores = evaluate_operator(args.file, args.before, args.after, args.mask, report)
    wrong, total = sum(s.wrong for s in scores), sum(s.counted for s in scores)
    files = [
        {"path": s.path.relative_to(args.before).as_posix(), "wrong": s.wrong, "pixels": s.counted}
        for s in scores
    ]
    return Result(
        {"error": wrong / total, "wrong": wrong, "pixels": total, "files": files},
        f"Error {wrong / total:.3%}: {wrong:,} of {total:,} pixels are wrong",
    )
