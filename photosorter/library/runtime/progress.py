"""How long work reports on itself."""

from collections.abc import Callable
from enum import Enum, auto


class Phase(Enum):
    FINDING = auto()
    DOWNLOADING = auto()
    FITTING = auto()
    ANALYSING = auto()
    LOOKING_CLOSER = auto()
    INDEXING = auto()
    FINDING_SUBJECTS = auto()
    EXPORTING = auto()
    READING_TAGS = auto()
    WRITING_TAGS = auto()


Progress = Callable[[Phase, int, int], None]
"""Told the phase, how much is done, and how much there is (0 if unknown).

It pauses the work by blocking, and stops it by raising `Cancelled`.
"""


def quietly(phase: Phase, done: int, total: int) -> None:
    """The `Progress` of a caller that does not ask."""
