"""What every format gives `decode`: the facts in a header, and a way to get the pixels."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from photosorter.photos.colour import Profile
from photosorter.photos.pixels import Pixels


@dataclass(frozen=True)
class Source:
    size: tuple[int, int]  # the full width and height, before `orientation`
    load: Callable[[], Pixels]  # RGB or CMYK, opaque, perhaps already part of the way shrunk
    working_pixels: int  # how many `load` holds in memory
    orientation: int  # as in EXIF: the turn that is left to do after `load`
    profile: Profile
    taken: datetime | None
