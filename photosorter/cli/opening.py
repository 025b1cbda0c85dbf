"""What every command that scans a folder starts and ends with."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from photosorter.cli.output import Result, phases, skipped_lines
from photosorter.errors import PhotoSorterError
from photosorter.features import DEFAULT
from photosorter.features.weights import WeightsUnavailable
from photosorter.library.analysis.analyser import adopt_weights
from photosorter.library.core import Library
from photosorter.library.runtime.progress import Progress


@contextmanager
def method(arguments: Namespace) -> Iterator[tuple[str, Progress]]:
    """The feature method's name, and progress bars for the work done with it."""
    name = arguments.features or DEFAULT
    if arguments.weights:
        adopt_weights(name, arguments.weights)
    try:
        with phases() as progress:
            yield name, progress
    except WeightsUnavailable as error:
        raise PhotoSorterError(
            f"{error} Try again, or give a folder that holds the weights with --weights, or use "
            "--features codebook, which needs no download but far more examples."
        ) from error


@contextmanager
def opened(arguments: Namespace) -> Iterator[tuple[Library, Progress]]:
    with method(arguments) as (name, progress), Library(arguments.folder, features=name) as library:
        yield library, progress


def with_skipped(library: Library, data: dict[str, object], lines: list[str]) -> Result:
    skipped = [(library.relative(path), reason) for path, reason in library.skipped()]
    videos = library.table.count_videos()
    lines = lines + skipped_lines(skipped)
    listed = [{"path": path, "reason": reason} for path, reason in skipped]
    return Result(data | {"skipped": listed, "videos": videos}, "\n".join(lines))
