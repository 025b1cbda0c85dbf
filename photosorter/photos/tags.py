"""The few EXIF tags that matter: which way is up, when the photo was taken, and Adobe RGB."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from PIL import Image
from PIL.ExifTags import IFD, Base

_DATE = re.compile(r"(\d{4})\D(\d\d)\D(\d\d)\D(\d\d)\D(\d\d)\D(\d\d)")
_UNCALIBRATED = 0xFFFF


@dataclass
class Tags:
    orientation: int = 1
    taken: datetime | None = None
    adobe_rgb: bool = False
    size: tuple[object, object] = (None, None)  # as the camera stored the pixels


def read_tags(get_exif: Callable[[], Image.Exif]) -> Tags:
    """As much as can be read. Pillow parses on demand, and fails on damage in many ways."""
    tags = Tags()
    with suppress(Exception):
        exif = get_exif()
        if (orientation := exif.get(Base.Orientation, 1)) in range(1, 9):
            tags.orientation = int(orientation)
        shot = exif.get_ifd(IFD.Exif)
        tags.taken = (
            _date(shot.get(Base.DateTimeOriginal), shot.get(Base.SubsecTimeOriginal))
            or _date(shot.get(Base.DateTimeDigitized), shot.get(Base.SubsecTimeDigitized))
            or _date(exif.get(Base.DateTimeOriginal), None)
        )
        tags.size = shot.get(Base.ExifImageWidth), shot.get(Base.ExifImageHeight)
        if shot.get(Base.ColorSpace) == _UNCALIBRATED:  # cameras embed no profile for it
            tags.adobe_rgb = exif.get_ifd(IFD.Interop).get(Base.InteropIndex) == "R03"
    return tags


def parse_tags(block: bytes) -> Tags:
    """The tags of an EXIF block, or of a file that is built on TIFF."""

    def parse() -> Image.Exif:
        exif = Image.Exif()
        exif.load(block)
        return exif

    return read_tags(parse)


def _date(text: object, fraction: object) -> datetime | None:
    if not (match := _DATE.match(str(text))):
        return None
    digits = re.match(r"[0-9]{1,6}", str(fraction))
    year, month, day, hour, minute, second = map(int, match.groups())
    microsecond = int(digits[0].ljust(6, "0")) if digits else 0
    try:
        taken = datetime(year, month, day, hour, minute, second, microsecond)
    except ValueError:  # a camera whose clock was never set writes zeros
        return None
    return taken if 1826 <= year < 2200 else None
