"""What a DNG's tags say of its sensor data, and LibRaw does not tell: its crops, and its end."""

import io
from contextlib import suppress
from typing import Any, NamedTuple

from PIL.ExifTags import Base
from PIL.TiffImagePlugin import ImageFileDirectory_v2

from photosorter.photos.framing import WHOLE, Box

_USER_CROP = 0xC7B5
_MOST_PICTURES = 16


class Layout(NamedTuple):
    area: Box = WHOLE  # the default crop: what lies outside is no part of the photo
    user_crop: Box = WHOLE  # of `area`, such as a digital zoom
    end: int = 0  # how long the file must be


def layout(data: bytes, size: tuple[int, int]) -> Layout | None:
    """None for any other RAW file. `size` is that of the sensor's active area."""
    found = None
    with suppress(Exception):  # Pillow fails on damage in many ways
        first = _directory(data, ImageFileDirectory_v2(data[:8]).next)
        if Base.DNGVersion in first:
            found = Layout()
            others = [_directory(data, at) for at in _all(first, Base.SubIFDs)[:_MOST_PICTURES]]
            main = next(each for each in (first, *others) if not each.get(Base.NewSubfileType))
            found = _layout(main, size)
    return found


def _layout(tags: ImageFileDirectory_v2, size: tuple[int, int]) -> Layout:
    left, top = map(float, _all(tags, Base.DefaultCropOrigin) or (0, 0))
    width, height = map(float, _all(tags, Base.DefaultCropSize) or size)
    area = _box(left / size[0], top / size[1], (left + width) / size[0], (top + height) / size[1])
    top, left, bottom, right = map(float, _all(tags, _USER_CROP) or WHOLE)
    starts = _all(tags, Base.StripOffsets) or _all(tags, Base.TileOffsets)
    lengths = _all(tags, Base.StripByteCounts) or _all(tags, Base.TileByteCounts)
    end = max(map(sum, zip(starts, lengths, strict=False)), default=0)
    return Layout(area, _box(left, top, right, bottom), end)


def _box(left: float, top: float, right: float, bottom: float) -> Box:
    right, bottom = min(right, 1), min(bottom, 1)
    return (left, top, right, bottom) if 0 <= left < right and 0 <= top < bottom else WHOLE


def _directory(data: bytes, at: int) -> ImageFileDirectory_v2:
    file, directory = io.BytesIO(data), ImageFileDirectory_v2(data[:8])
    file.seek(at)
    directory.load(file)
    return directory


def _all(tags: ImageFileDirectory_v2, tag: int) -> tuple[Any, ...]:
    value = tags.get(tag, ())
    return value if isinstance(value, tuple) else (value,)
