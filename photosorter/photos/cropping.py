"""Where the crops noted for a picture lie on it, and cutting that part out."""

import cmath
import math
from typing import NamedTuple, cast

import numpy as np

from photosorter.photos.formats.source import Source
from photosorter.photos.framing import WHOLE, Box, Framing, Framings, within
from photosorter.photos.pixels import Pixels

Size = tuple[int, int]
_SLACK = 1.01  # editors measure without the sensor's rim


class Part(NamedTuple):
    """A rectangle on the stored picture, in its pixels, with x + yj for a point."""

    centre: complex
    width: float
    height: float
    angle: float  # radians, clockwise

    @property
    def size(self) -> Size:
        return max(1, round(self.width)), max(1, round(self.height))


class Frame(NamedTuple):
    """What is left of a picture, and which way is up, once everyone has had their say."""

    orientation: int  # of the stored picture
    part: Part | None = None
    edited: bool = False  # the part is an editor's choice, and not the camera's
    exact: bool = True


def frame_of(source: Source, beside: Framings) -> Frame:
    size = width, height = source.stored_size
    own = source.own_orientation
    framings = [
        _on_turned_pixels(each) if each.of_raw and height > width and own == 1 else each
        for each in (*beside, *source.description.framings)
        if each.pixels in (0, width * height) and not (each.of_raw and source.description.developed)
    ]
    orientation = next((each.orientation for each in framings if each.orientation), own)
    if orientation == 1 and source.turned != 1:
        orientation = own  # programs that are handed such pixels upright call them so
    if source.shows_crop:
        return Frame(orientation)
    parts = {each: _part(each, source.area, size, own) for each in framings if each.crops}
    # Lightroom keeps a crop on the picture, so one that leaves it was measured on something else.
    exact = all(each.exact for each in framings) and all(
        part and (each.canvas or _fits(part, size)) for each, part in parts.items()
    )
    if found := [part for part in parts.values() if part]:
        return Frame(orientation, _common(found), edited=True, exact=exact)
    if (box := within(source.area, source.camera_crop)) != WHOLE:
        return Frame(orientation, _part(Framing(box=box), WHOLE, size, own), exact=exact)
    return Frame(orientation, exact=exact)


def cut(pixels: Pixels, part: Part, size: Size) -> Pixels:
    """`pixels` show the whole stored picture, which has this `size`, at any scale."""
    height, width = pixels.shape[:2]
    across, down = width / size[0], height / size[1]
    x, y = part.centre.real, part.centre.imag
    if not part.angle:
        rows = _inside((y - part.height / 2) * down, (y + part.height / 2) * down, height)
        columns = _inside((x - part.width / 2) * across, (x + part.width / 2) * across, width)
        return pixels[rows, columns]
    from photosorter.opencv import cv2

    result = max(1, round(part.width * across)), max(1, round(part.height * down))
    cos, sin = math.cos(part.angle), math.sin(part.angle)
    turn = np.array([[cos, -sin], [sin, cos]])
    shift = np.array([x * across, y * down]) - 0.5 - turn @ (np.array(result) - 1) / 2
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cast(Pixels, cv2.warpAffine(pixels, np.column_stack([turn, shift]), result, flags=flags))


def _inside(start: float, stop: float, length: int) -> slice:
    first = min(max(round(start), 0), length - 1)
    return slice(first, first + max(round(stop - start), 1))


def _on_turned_pixels(framing: Framing) -> Framing:
    """A sensor is wider than high, so a higher JPEG beside its RAW file was turned by the phone."""
    if framing.canvas is not None:
        exact = framing.exact and not framing.angle and framing.orientation in (0, 6, 8)
        return Framing(box=framing.box, exact=exact or not framing.crops)
    left, top, right, bottom = framing.box
    known = framing.orientation in (6, 8) and not framing.angle
    box = (1 - bottom, left, 1 - top, right)
    if framing.orientation == 8:
        box = (top, 1 - right, bottom, 1 - left)
    return Framing(box=box, exact=framing.exact and (known or not framing.crops))


def _part(framing: Framing, area: Box, size: Size, own: int) -> Part | None:
    """None for a crop that leaves nothing."""
    angle = math.radians(framing.angle)
    lean = cmath.rect(1, angle)
    if framing.canvas is None:
        first, last = _corners(within(area, framing.box), size)
        centre, diagonal = (first + last) / 2, (last - first) / lean
    else:
        start, end = _corners(area, size)
        width, height = (end - start).real, (end - start).imag
        cos, sin = abs(lean.real), abs(lean.imag)
        around = width * cos + height * sin, width * sin + height * cos
        box = within(framing.canvas, _unturned(framing.box, framing.orientation or own))
        first, last = _corners(box, around)
        centre = (start + end) / 2 + (first + last - complex(*around)) / 2 * lean
        diagonal = last - first
    if diagonal.real < 1 or diagonal.imag < 1:
        return None
    part = Part(centre, diagonal.real, diagonal.imag, angle)
    return part if angle else _shared([part, Part(complex(*size) / 2, *size, 0)])


def _fits(part: Part, size: Size) -> bool:
    cos, sin = abs(math.cos(part.angle)), abs(math.sin(part.angle))
    across = abs(2 * part.centre.real - size[0]) + part.width * cos + part.height * sin
    down = abs(2 * part.centre.imag - size[1]) + part.width * sin + part.height * cos
    return across <= size[0] * _SLACK and down <= size[1] * _SLACK


def _corners(box: Box, size: tuple[float, float]) -> tuple[complex, complex]:
    return complex(box[0] * size[0], box[1] * size[1]), complex(box[2] * size[0], box[3] * size[1])


def _unturned(box: Box, orientation: int) -> Box:
    """A box on the upright picture, as one on the stored picture."""
    left, top, right, bottom = box
    if orientation in (2, 3, 6, 7):
        left, right = 1 - right, 1 - left
    if orientation in (3, 4, 7, 8):
        top, bottom = 1 - bottom, 1 - top
    return (top, left, bottom, right) if orientation >= 5 else (left, top, right, bottom)


def _common(parts: list[Part]) -> Part:
    """What all the crops keep. Where that is no rectangle, the tightest of them."""
    tightest = min(parts, key=lambda part: part.width * part.height)
    return (all(part.angle == tightest.angle for part in parts) and _shared(parts)) or tightest


def _shared(parts: list[Part]) -> Part | None:
    """The overlap of parts that lean alike."""
    angle = parts[0].angle
    lean = cmath.rect(1, angle)
    starts = [part.centre / lean - complex(part.width, part.height) / 2 for part in parts]
    ends = [part.centre / lean + complex(part.width, part.height) / 2 for part in parts]
    first = complex(max(each.real for each in starts), max(each.imag for each in starts))
    last = complex(min(each.real for each in ends), min(each.imag for each in ends))
    diagonal = last - first
    if diagonal.real < 1 or diagonal.imag < 1:
        return None
    return Part((first + last) / 2 * lean, diagonal.real, diagonal.imag, angle)
