"""What every format gives `decode`: the facts in a header, and a way to get the pixels."""

from collections.abc import Callable
from dataclasses import dataclass

from photosorter.photos.colour import Profile
from photosorter.photos.framing import WHOLE, Box
from photosorter.photos.metadata.description import Description
from photosorter.photos.pixels import Pixels


@dataclass(frozen=True)
class Source:
    size: tuple[int, int]  # the full width and height, before `orientation`
    load: Callable[[], Pixels]  # RGB or CMYK, opaque, perhaps already part of the way shrunk
    working_pixels: int  # how many `load` holds in memory
    orientation: int  # as in EXIF: the turn that is left to do after `load`
    profile: Profile
    description: Description
    turned: int = 1  # the turn that `load` has done, in place of `orientation`
    area: Box = WHOLE  # the part of the stored pixels that is the picture
    camera_crop: Box = WHOLE  # of `area`; an editor's crop takes its place
    shows_crop: bool = False  # a preview, whose pixels are cropped already
    spare: "Source | None" = None  # for when `load` finds the pixels unreadable

    @property
    def stored_size(self) -> tuple[int, int]:
        return self.size[::-1] if self.turned >= 5 else self.size

    @property
    def own_orientation(self) -> int:
        return self.orientation if self.turned == 1 else self.turned
