"""What is noted about a photo: its date, stars, keywords and framing."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from typing import NamedTuple

from photosorter.photos.framing import Framings


class DateSource(IntEnum):
    """Where a date was found. The lower one wins."""

    EXIF = 1
    XMP = 2  # or IPTC, a PNG's text, or a video's container
    TAKEOUT = 3
    NAME = 4
    SAVED = 5  # EXIF's time of the last change, which is all that some cameras write


class Dated(NamedTuple):
    source: DateSource
    time: datetime  # by the local clock, with no time zone


@dataclass(frozen=True, slots=True)
class Description:
    dated: Dated | None = None
    rating: int | None = None  # stars, 0 to 5; -1 is "rejected"
    keywords: tuple[str, ...] = ()
    framings: Framings = ()
    developed: bool = False  # a RAW editor's output, whose crop is in its pixels already


NOTHING = Description()


def dated(source: DateSource, times: Iterable[datetime | None]) -> Dated | None:
    """The first of these times that is known."""
    return next((Dated(source, time) for time in times if time), None)


def merged(*descriptions: Description) -> Description:
    """Where they differ, the earlier one counts, unless a later one has a better kind of date."""
    said = [each for each in descriptions if each != NOTHING]
    if len(said) < 2:
        return said[0] if said else NOTHING
    return Description(
        min((each.dated for each in said if each.dated), key=lambda d: d.source, default=None),
        next((each.rating for each in said if each.rating is not None), None),
        tuple(dict.fromkeys(word for each in said for word in each.keywords)),
        tuple(dict.fromkeys(framing for each in said for framing in each.framings)),
        any(each.developed for each in said),
    )
