"""HEIC and AVIF: two codecs in one container, which has its own word on rotation and colour."""

import io
import re
from dataclasses import replace

import numpy as np
import pillow_heif
from PIL import AvifImagePlugin

from photosorter.photos.colour import Space
from photosorter.photos.formats import boxes, tiles
from photosorter.photos.formats.bitmaps import flatten, open_bitmap
from photosorter.photos.formats.limits import check_size
from photosorter.photos.formats.source import Source
from photosorter.photos.metadata.exif import Tags, find_tags, parse_tags
from photosorter.photos.pixels import Pixels, Wanted, shrink, upright

pillow_heif.options.DECODE_THREADS = 0
AvifImagePlugin.DEFAULT_MAX_THREADS = 1

# Neither library tells of these boxes. Each pattern is too long to occur by chance.
_TURN_BOXES = (b"\0\0\0\x09irot", b"\0\0\0\x09imir")
_COLOUR_BOX = re.compile(rb"\0\0\0\x13colrnclx\0(.)\0(.)", re.DOTALL)


def open_heic(data: bytes, wanted: Wanted, previews: bool) -> Source:
    header = pillow_heif.open_heif(data)
    size, info = header.size, header.info
    check_size(size, "HEIF")
    tags = parse_tags(info["exif"] or b"", info.get("xmp"))
    profile = info.get("icc_profile")
    if not profile and (named := info.get("nclx_profile")):
        profile = Space(named["color_primaries"], named["transfer_characteristics"])
    source = Source(
        size=size,
        load=lambda: _whole(data, wanted),
        working_pixels=size[0] * size[1],
        orientation=_turn_left_to_exif(data, tags, size),
        profile=profile,
        description=tags.description,
        turned=boxes.orientation(boxes.main_properties(data)),
    )
    if previews and max(info["thumbnails"], default=0) >= wanted.least:
        # `draft` takes a preview only if its shape, crop, turn and colours are the picture's own.
        image = pillow_heif.HeifImageFile(io.BytesIO(data))  # type: ignore[no-untyped-call]
        if image.draft(None, (wanted.least, 1) if size[0] >= size[1] else (1, wanted.least)):
            return replace(source, load=lambda: flatten(image, wanted), working_pixels=0)
    return source


def open_avif(data: bytes, wanted: Wanted) -> Source:
    source = open_bitmap(data, "AVIF", wanted)  # Pillow gives the container's turn, never EXIF's
    source = replace(source, area=boxes.clean_aperture(boxes.main_properties(data), source.size))
    if source.orientation == 1:
        orientation = _turn_left_to_exif(data, find_tags(data), source.size)
        source = replace(source, orientation=orientation)
    if not source.profile and (box := _COLOUR_BOX.search(data)):
        source = replace(source, profile=Space(ord(box[1]), ord(box[2])))
    return source


def _turn_left_to_exif(data: bytes, tags: Tags, size: tuple[int, int]) -> int:
    """EXIF counts only where the container is silent and no converter has turned the pixels."""
    if tags.orientation == 1 or any(box in data for box in _TURN_BOXES):
        return 1
    return 1 if size[0] != size[1] and tags.size == size[::-1] else tags.orientation


def _whole(data: bytes, wanted: Wanted) -> Pixels:
    file = pillow_heif.open_heif(data, remove_stride=False)
    image = file[file.primary_index]
    if image.mode != "RGB":
        return flatten(image.to_pillow(), wanted)
    # At full size libheif is worth its time: it enlarges the colour planes more smoothly.
    grid = tiles.plain_grid(data) if max(image.size) // 2 >= wanted.least else None
    if grid and (pixels := tiles.play(data, grid, wanted)) is not None:
        return upright(shrink(pixels, wanted), grid.orientation)
    buffer = image.data  # first: decoding may correct the size
    width, height = image.size
    return np.ndarray((height, width, 3), np.uint8, buffer, strides=(image.stride, 3, 1))
