"""The formats that Pillow opens, with a faster path for the pixels of ordinary JPEGs."""

import io
import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import simplejpeg
from PIL import Image, ImageFile

from photosorter.message import Message
from photosorter.photos.colour import ADOBE_RGB
from photosorter.photos.formats.limits import MAX_PIXELS, check_size
from photosorter.photos.formats.source import Source
from photosorter.photos.metadata.exif import image_tags
from photosorter.photos.pixels import Pixels, Wanted, bands
from photosorter.photos.read import Unreadable

Image.MAX_IMAGE_PIXELS = MAX_PIXELS
# Pillow warns of odd tags, which are nothing that the owner could act on.
warnings.filterwarnings("ignore", module=r"PIL\.")

_END_OF_JPEG = b"\xff\xd9"
_PNG_TAGS = (b"eXIf", b"iTXt", b"tEXt", b"zTXt")
_MOST_CHUNKS = 1_000_000


def open_image(data: bytes, kind: str) -> ImageFile.ImageFile:
    """Read only the header, with only the one decoder that the signature calls for."""
    image = Image.open(io.BytesIO(data), formats=[kind])
    check_size(image.size, kind)
    return image


def open_bitmap(data: bytes, kind: str, wanted: Wanted) -> Source:
    image = open_image(data, kind)
    if kind == "PNG":
        image.info = _late_tags(data) | image.info
    tags = image_tags(image)
    turned = tags.orientation if kind == "TIFF" else 1  # Pillow turns a TIFF itself
    return Source(
        size=image.size,
        load=lambda: flatten(image, wanted),
        working_pixels=image.width * image.height,
        orientation=1 if kind == "TIFF" else tags.orientation,
        profile=image.info.get("icc_profile"),
        description=tags.description,
        turned=turned,
    )


def _late_tags(png: bytes) -> dict[Any, Any]:
    """A PNG's tags may follow its pixels, which Pillow would decode to reach them."""
    at, pixels_at, late = 8, 0, []
    for _ in range(_MOST_CHUNKS):
        kind, end = png[at + 4 : at + 8], at + 12 + int.from_bytes(png[at : at + 4])
        if kind == b"IEND" or end > len(png):
            break
        if kind == b"IDAT":
            pixels_at = pixels_at or at
        elif pixels_at and kind in _PNG_TAGS:
            late.append(png[at:end])
        at = end
    if late:
        with suppress(OSError, ValueError):
            return open_image(b"".join([png[:pixels_at], *late, b"\0\0\0\0IDAT"]), "PNG").info
    return {}


def open_jpeg(data: bytes, wanted: Wanted) -> Source:
    image = open_image(data, "JPEG")
    # A failed copy often leaves a header and then zeros, which would decode to a false pattern.
    if image.fp and len(data.rstrip(b"\0")) <= image.fp.tell() < len(data):
        raise Unreadable(Message.tr("damaged: it holds only zeros where the picture should be"))
    tags = image_tags(image)
    # A progressive file's every coefficient is held, however small the result.
    scale = 1 if "progressive" in image.info else min(1, wanted.most / max(image.size))
    return Source(
        size=image.size,
        load=lambda: _jpeg_pixels(data, image, wanted),
        working_pixels=int(image.width * image.height * scale**2),
        orientation=tags.orientation,
        profile=image.info.get("icc_profile") or (ADOBE_RGB if tags.adobe_rgb else None),
        description=tags.description,
    )


def flatten(image: Image.Image, wanted: Wanted) -> Pixels:
    """8-bit RGB on white, or CMYK, reduced band by band so that no second full copy is held."""
    image.load()
    width, height = image.size
    # Stopping at twice the size leaves the last step to a better filter.
    step = max(1, max(image.size) // (2 * wanted.most))
    channels = 4 if image.mode == "CMYK" else 3
    pixels = np.empty((-(-height // step), -(-width // step), channels), np.uint8)
    for band in bands(height, width, step):
        part = _opaque(image.crop((0, band.start, width, band.stop))).reduce(step)
        pixels[band.start // step :][: part.height] = np.asarray(part)
    image.close()
    return pixels


def _opaque(image: Image.Image) -> Image.Image:
    if image.mode == "F" or image.mode.startswith("I"):
        levels = np.nan_to_num(np.asarray(image, np.float32)).clip(0, 65535)
        levels *= 255 if image.mode == "F" else 1 / 257
        return Image.fromarray(levels.round().clip(0, 255).astype(np.uint8)).convert("RGB")
    if image.has_transparency_data:
        image = image.convert("RGBA")
        white = Image.new("RGB", image.size, "white")
        white.paste(image, mask=image)
        return white
    return image if image.mode in ("RGB", "CMYK") else image.convert("RGB")


def _jpeg_pixels(data: bytes, image: Image.Image, wanted: Wanted) -> Pixels:
    """Decoded at the smallest eighth of full size that is large enough."""
    least = min(wanted.least, max(image.size))
    width, height = (least, 1) if image.width >= image.height else (1, least)
    # TurboJPEG refuses the rarer kinds of chroma subsampling, and gives CMYK as a negative.
    if image.mode != "CMYK":
        with suppress(ValueError):
            pixels = simplejpeg.decode_jpeg(data, min_width=width, min_height=height, strict=False)
            return np.asarray(pixels, np.uint8)
    image = open_image(data + _END_OF_JPEG, "JPEG")  # so that a file cut short ends properly
    image.draft(None, (width, height))
    return flatten(image, wanted)
