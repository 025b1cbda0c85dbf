"""Camera RAW: the camera's own JPEG where that will do, and otherwise developed by LibRaw."""

import io
from dataclasses import replace

import numpy as np
import rawpy

from photosorter.message import Message
from photosorter.photos.cropping import Frame, Size, frame_of
from photosorter.photos.formats import dng
from photosorter.photos.formats.bitmaps import open_jpeg
from photosorter.photos.formats.limits import check_size
from photosorter.photos.formats.source import Source
from photosorter.photos.framing import WHOLE, Box, Framings
from photosorter.photos.metadata.description import merged
from photosorter.photos.metadata.exif import find_tags
from photosorter.photos.pixels import Pixels, Wanted
from photosorter.photos.read import Unreadable, damaged

_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)  # EXIF's, by LibRaw's flip
# A camera's JPEG leaves out the sensor's rim, so it matches in shape and size only this nearly.
_RIM = 0.03
_CUT_SHORT = Message.tr("cut short: the end of its picture is missing")


def open_raw(data: bytes, wanted: Wanted, framings: Framings | None) -> Source:
    raw = rawpy.RawPy()
    try:
        raw.open_buffer(io.BytesIO(data))
    except (rawpy.LibRawFileUnsupportedError, rawpy.LibRawIOError) as error:
        raise damaged("RAW/TIFF") from error
    size = width, height = raw.sizes.width, raw.sizes.height
    check_size(size, "RAW")
    halve = max(size) // 2 >= wanted.least
    preview, layout = _embedded_jpeg(raw, wanted), dng.layout(data, size)
    description = find_tags(data).description
    if preview:  # whose own crop, if it notes one, is the RAW file's
        description = merged(description, replace(preview.description, framings=()))
    sensor = Source(
        size=size,
        load=lambda: _develop(raw, halve, layout is not None and layout.end > len(data)),
        working_pixels=width * height * (1 if halve else 2),  # developing takes twice the room
        orientation=_ORIENTATIONS[raw.sizes.flip % 8],
        profile=None,
        description=replace(description, developed=False),
        area=_beyond_the_rim(layout.area) if layout else WHOLE,
        camera_crop=_beyond_the_rim(layout.user_crop if layout else _aspect_crop(raw, preview)),
    )
    if not preview:
        return sensor
    preview = replace(preview, orientation=sensor.orientation, description=sensor.description)
    if framings is not None and (frame := frame_of(sensor, framings)).part:
        return _cropped(sensor, preview, frame, wanted, rewritten=layout is not None)
    if _is_full_size(preview, size) and (preview.size[0] > preview.size[1]) == (width > height):
        return preview  # the whole photo as the camera made it, in whatever shape
    if _same_shape(preview.size, size) and max(preview.size) >= wanted.least:
        return replace(preview, size=size)
    return replace(sensor, spare=preview)


def _cropped(
    sensor: Source, preview: Source, frame: Frame, wanted: Wanted, rewritten: bool
) -> Source:
    """Only its shape tells what a preview shows. Editors have `rewritten` a DNG's, or may have."""
    assert frame.part
    whole, part = (_same_shape(preview.size, size) for size in (sensor.size, frame.part.size))
    large = max(preview.size) >= wanted.least
    shown = replace(preview, shows_crop=True)
    if rewritten and not frame.exact and not whole:
        return shown
    if part and not (whole and frame.edited):
        # After an editor's crop it may show an earlier one, so it is the last resort.
        if large and not whole and not frame.edited:
            return replace(shown, size=frame.part.size)
        return replace(sensor, spare=shown)
    if not whole:
        return sensor
    preview = replace(preview, area=sensor.area, camera_crop=sensor.camera_crop)
    if not rewritten and (large or _is_full_size(preview, sensor.size)):
        return replace(preview, size=sensor.size)
    return replace(sensor, spare=preview)


def _same_shape(size: Size, other: Size) -> bool:
    return abs(size[0] * other[1] / (size[1] * other[0]) - 1) < _RIM


def _is_full_size(preview: Source, size: Size) -> bool:
    return max(preview.size) >= max(size) * (1 - _RIM)


def _beyond_the_rim(box: Box) -> Box:
    left, top, right, bottom = box
    return box if min(right - left, bottom - top) < 1 - _RIM else WHOLE


def _aspect_crop(raw: rawpy.RawPy, preview: Source | None) -> Box:
    """A camera that is set to 16:9 or a square stores its whole sensor, and notes the frame."""
    sizes = raw.sizes
    size = width, height = sizes.crop_width, sizes.crop_height
    left, top = sizes.crop_left_margin - sizes.left_margin, sizes.crop_top_margin - sizes.top_margin
    if not (preview and 0 < width <= sizes.width - left and 0 < height <= sizes.height - top):
        return WHOLE
    if _same_shape(preview.size, (sizes.width, sizes.height)) or not _same_shape(
        preview.size, size
    ):
        return WHOLE
    across, down = sizes.width, sizes.height
    return left / across, top / down, (left + width) / across, (top + height) / down


def _embedded_jpeg(raw: rawpy.RawPy, wanted: Wanted) -> Source | None:
    try:
        thumbnail = raw.extract_thumb()
        return open_jpeg(thumbnail.data, wanted) if isinstance(thumbnail.data, bytes) else None
    except (rawpy.LibRawError, OSError, Unreadable):
        return None


def _develop(raw: rawpy.RawPy, halve: bool, cut_short: bool) -> Pixels:
    with raw:
        try:
            # LibRaw leaves zeros for what is missing. A real sensor's noise never does.
            if cut_short or not raw.raw_image_visible[-2:].any():
                raise Unreadable(_CUT_SHORT)
            pixels = raw.postprocess(
                use_camera_wb=True, half_size=halve, user_flip=0, gamma=(2.4, 12.92)
            )
        except rawpy.LibRawUnsufficientMemoryError as error:
            raise MemoryError from error
        except (rawpy.LibRawError, OSError) as error:
            raise damaged("RAW") from error
    return pixels if pixels.shape[2] == 3 else np.repeat(pixels[..., :1], 3, axis=2)
