"""The values that cross the learner's boundary."""

from enum import IntEnum


class Answer(IntEnum):
    """What the owner said about one photo and one album."""

    NO = -2
    IMPLIED_NO = -1
    """The owner chose other albums. Weaker than NO, because albums can overlap."""
    NONE = 0
    YES = 2


class Verdict(IntEnum):
    """The learner's guess about one photo and one album."""

    OUT = -1
    UNSURE = 0
    IN = 1
