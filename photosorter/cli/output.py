"""What a command hands back, and how it shows progress."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from photosorter.library.runtime.progress import Phase, Progress

TITLES = {
    Phase.FINDING: "Finding photos",
    Phase.DOWNLOADING: "Downloading the model",
    Phase.FITTING: "Learning the codebook",
    Phase.ANALYSING: "Analysing",
    Phase.LOOKING_CLOSER: "Looking closer",
    Phase.INDEXING: "Indexing for search",
    Phase.FINDING_SUBJECTS: "Finding subjects",
    Phase.EXPORTING: "Exporting",
    Phase.READING_TAGS: "Reading keywords",
    Phase.WRITING_TAGS: "Writing sidecars",
}


@dataclass(frozen=True)
class Result:
    data: dict[str, object]
    """Printed with --json."""
    text: str
    """Printed for people."""


@contextmanager
def phases() -> Iterator[Progress]:
    """A bar for each phase of the library's work, on a terminal only."""
    with _bars() as show:
        yield lambda phase, done, total: show(TITLES[phase], done, total)


@contextmanager
def progress(title: str) -> Iterator[Callable[[int, int], None]]:
    with _bars() as show:
        yield lambda done, total: show(title, done, total)


@contextmanager
def _bars() -> Iterator[Callable[[str, int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda title, done, total: None
        return
    from tqdm import tqdm

    with tqdm(leave=False, unit="", dynamic_ncols=True, delay=0.2) as bar:

        def show(title: str, done: int, total: int) -> None:
            if (title, total or None) != (bar.desc, bar.total):
                bar.desc, bar.total, bar.unit_scale = title, total or None, total > 10**6
                bar.reset()
            bar.update(done - bar.n)

        yield show


def photos_and_videos(total: int, videos: int) -> str:
    photos = [counted(total - videos, "photo")] if total > videos or not videos else []
    return " and ".join(photos + [counted(videos, "video")] * bool(videos))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shown(text: str) -> str:
    """A name with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def skipped_lines(skipped: Iterable[tuple[str, str]]) -> list[str]:
    return [f"Skipped {shown(path)}: {reason}" for path, reason in skipped]
