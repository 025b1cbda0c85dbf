"""What to export, and in which form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from photosorter.photos.framing import Framings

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
    book: bool = False
    # Each of these gives the export folders of its own, and goes into their names.
    selection: str | None = None  # what narrows the albums, such as "best 20"
    friend: str | None = None
    batch: str | None = None  # a date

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
    """A photo or video to export. Sizes and positions are of all that the owner sees of it."""

    photo: int
    source: str
    digest: bytes
    bytes: int
    width: int
    height: int
    taken: datetime | None
    crop: tuple[float, float, float, float] | None = None  # left, top, right, bottom
    turn: int = 0  # clockwise quarter turns, from the way that its file says is upright
    shape: float | None = None  # width over height; a border makes up what the crop lacks
    framings: Framings = ()  # of its sidecars. Sizes and positions are of what they leave
    trimmed: bool = False  # these, or the file's own tags, leave less than the file holds
    duration: float = 0  # in seconds, for a video. It is never cropped
    moment: float = 0  # of the frame that stands for a video
    plays_anywhere: bool = False  # a video whose picture needs no encoding at its own size

    def side(self, size: int | None) -> int | None:
        """The long side of its copy at a preset's `size`, unless the photo is smaller."""
        left, top, right, bottom = self.crop or (0, 0, 1, 1)
        short, long = sorted((self.width * (right - left), self.height * (bottom - top)))
        if not size or self.shape or long <= max(size, 2 * short):
            return size
        # A panorama keeps half of `size` for its height, within the pixels of a square copy.
        aspect = long / max(short, 1)
        return max(size, int(min(size * aspect / 2, (size - 1) * aspect**0.5 - aspect)))


@dataclass(frozen=True)
class AlbumExport:
    """One album's photos. Earlier copies that are neither in `items` nor `withdrawn` stay."""

    id: int
    name: str
    items: Sequence[Item]
    withdrawn: Mapping[int, str]  # for each photo, why
