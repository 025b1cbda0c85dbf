"""Camera RAW: the camera's own JPEG where that will do, and otherwise developed by LibRaw."""

import io
from dataclasses import replace

import numpy as np
import rawpy

from photosorter.photos.formats.bitmaps import open_jpeg
from photosorter.photos.formats.limits import check_size
from photosorter.photos.formats.source import Source
from photosorter.photos.pixels import Pixels, Wanted
from photosorter.photos.read import Unreadable, damaged
from photosorter.photos.tags import parse_tags

_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)  # EXIF's, by LibRaw's flip
# A camera's JPEG leaves out the sensor's rim, so it matches in shape and size only this nearly.
_RIM = 0.03


def open_raw(data: bytes, wanted: Wanted) -> Source:
    raw = rawpy.RawPy()
    try:
        raw.open_buffer(io.BytesIO(data))
    except (rawpy.LibRawFileUnsupportedError, rawpy.LibRawIOError) as error:
        raise damaged("RAW/TIFF") from error
    size = width, height = raw.sizes.width, raw.sizes.height
    check_size(size, "RAW")
    halve = max(size) // 2 >= wanted.least
    developed = Source(
        size=size,
        load=lambda: _develop(raw, halve),
        working_pixels=width * height * (1 if halve else 2),  # developing takes twice the room
        orientation=_ORIENTATIONS[raw.sizes.flip % 8],
        profile=None,
        taken=parse_tags(data).taken,
    )
    if not (embedded := _embedded_jpeg(raw, wanted)):
        return developed
    developed = replace(developed, taken=developed.taken or embedded.taken)
    side = max(embedded.size)
    same_shape = abs(embedded.size[0] * height / (embedded.size[1] * width) - 1) < _RIM
    if side >= max(size) * (1 - _RIM) and (embedded.size[0] > embedded.size[1]) == (width > height):
        size = embedded.size  # the whole photo as the camera made it, in whatever shape
    elif not (same_shape and side >= wanted.least):
        return developed
    return replace(embedded, size=size, orientation=developed.orientation, taken=developed.taken)


def _embedded_jpeg(raw: rawpy.RawPy, wanted: Wanted) -> Source | None:
    try:
        thumbnail = raw.extract_thumb()
        return open_jpeg(thumbnail.data, wanted) if isinstance(thumbnail.data, bytes) else None
    except (rawpy.LibRawError, OSError, Unreadable):
        return None


def _develop(raw: rawpy.RawPy, halve: bool) -> Pixels:
    with raw:
        pixels = raw.postprocess(
            use_camera_wb=True, half_size=halve, user_flip=0, gamma=(2.4, 12.92)
        )
    return pixels if pixels.shape[2] == 3 else np.repeat(pixels[..., :1], 3, axis=2)
