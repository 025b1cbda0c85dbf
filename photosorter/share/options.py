"""What to export, and in which form."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

# Mail encodes attachments 37% larger, so a part of this size passes a 20 MB limit.
MAIL_LIMIT = 14_000_000


@dataclass(frozen=True)
class Options:
    size: int | None = 2048  # pixels on the long side; None is full size
    originals: bool = False  # exact copies, which ignore `size`, `keep_date` and crops
    keep_date: bool = True
    numbered: bool = False
    zip: bool = False
    zip_limit: int | None = None  # bytes a part
    gallery: bool = False
    batch: str | None = None  # a date: use a new folder of that date, and leave the others alone

    @property
    def dated(self) -> bool:
        """Whether copies say when they were taken."""
        return self.keep_date or self.originals


PRESETS: dict[str, Options] = {
    "share": Options(),
    "small": Options(size=1280),
    "full": Options(size=None),
    "originals": Options(size=None, originals=True),
}


@dataclass(frozen=True, slots=True)
class Item:
    """A photo to export. Positions are shares of the upright, uncropped picture."""

    photo: int
    source: str
    digest: bytes
    bytes: int
    width: int
    height: int
    taken: datetime | None
    crop: tuple[float, float, float, float] | None = None  # left, top, right, bottom
    focus: tuple[float, float] = (0.5, 0.5)  # x, y: gallery tiles centre on it


@dataclass(frozen=True)
class AlbumExport:
    """One album's photos. Earlier copies that are neither in `items` nor `withdrawn` stay."""

    id: int
    name: str
    items: Sequence[Item]
    withdrawn: frozenset[int]
