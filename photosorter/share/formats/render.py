"""A photo's copy: new pixels, and only the metadata that is written here."""

import math
import struct
from dataclasses import replace
from datetime import datetime
from html import escape

from PIL import ExifTags, Image

from photosorter.message import Message
from photosorter.photos.decode import decode
from photosorter.photos.formats.jpeg import to_jpeg
from photosorter.photos.pixels import Pixels, Wanted, shrink
from photosorter.photos.read import Unreadable, digest, read
from photosorter.share.destination.names import printable
from photosorter.share.formats.shaping import in_shape, turned
from photosorter.share.options import Item, Options

# Above these, files grow much faster than they improve. Full size may be printed or edited.
QUALITY, FULL_SIZE_QUALITY = 85, 92
CHANGED = Message.tr("changed since it was scanned")
_SRGB = 1
_LONGEST_KEYWORD = 1000  # characters; the packet must fit one JPEG segment of 64 kB
_XMP = (
    "http://ns.adobe.com/xap/1.0/\0"
    '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/">'
    "<dc:subject><rdf:Bag><rdf:li>{}</rdf:li></rdf:Bag></dc:subject>"
    "</rdf:Description></rdf:RDF></x:xmpmeta>"
)


def render(item: Item, album: str | None, options: Options) -> bytes:
    """The file to hand over. Raises `Unreadable` unless the source still holds this very photo."""
    data = read(item.source)
    if digest(data) != item.digest:
        raise Unreadable(CHANGED, passing=True)
    if options.originals:
        return data
    if not item.width:  # an earlier copy, which may be a panorama
        picture = decode(data, 1, framings=item.framings)
        width, height = (picture.width, picture.height)[:: -1 if item.turn % 2 else 1]
        item = replace(item, width=width, height=height)
    pixels = (_cropped if item.crop else _whole)(data, item, item.side(options.size))
    if item.shape:
        pixels = in_shape(pixels, item.shape, options.size)
    jpeg = to_jpeg(pixels, QUALITY if options.size else FULL_SIZE_QUALITY)
    segments = [_exif(item.taken if options.keep_date else None)]
    if album:
        segments.append(_XMP.format(escape(printable(album[:_LONGEST_KEYWORD]))).encode())
    metadata = b"".join(b"\xff\xe1" + struct.pack(">H", len(body) + 2) + body for body in segments)
    after_jfif = 4 + struct.unpack_from(">H", jpeg, 4)[0]
    return jpeg[:after_jfif] + metadata + jpeg[after_jfif:]


def estimate(item: Item, options: Options) -> int:
    """Roughly how many bytes `render` gives, without opening the photo."""
    if options.originals:
        return item.bytes
    width, height = _kept_size(item)
    side = item.side(options.size)
    scale = min(1.0, side / max(width, height, 1)) if side else 1.0
    bytes_a_pixel = 0.18 if options.size else 0.21  # typical; plain scenes take about half
    return round(width * height * scale**2 * bytes_a_pixel) + 1000


def _whole(data: bytes, item: Item, side: int | None) -> Pixels:
    # A phone's 4032 pixels decode at half size to 2016: nearly 2048, for a fraction of the work.
    at_least = side - side // 64 if side else None
    picture = decode(data, side, at_least, previews=False, framings=item.framings)
    return turned(picture.pixels, item.turn)


def _cropped(data: bytes, item: Item, side: int | None) -> Pixels:
    left, top, right, bottom = item.crop or (0, 0, 1, 1)
    enlargement = max(item.width, item.height, 1) / max(*_kept_size(item), 1)
    pixels = _whole(data, item, math.ceil(side * enlargement) if side else None)
    part = pixels[_span(top, bottom, pixels.shape[0]), _span(left, right, pixels.shape[1])]
    return shrink(part, Wanted(side, side)) if side else part


def _span(start: float, stop: float, length: int) -> slice:
    first = min(max(round(start * length), 0), length - 1)
    return slice(first, first + max(round((stop - start) * length), 1))


def _kept_size(item: Item) -> tuple[float, float]:
    left, top, right, bottom = item.crop or (0, 0, 1, 1)
    return item.width * (right - left), item.height * (bottom - top)


def _exif(taken: datetime | None) -> bytes:
    tags: dict[int, int | str] = {ExifTags.Base.ColorSpace: _SRGB}
    if taken:
        tags[ExifTags.Base.DateTimeOriginal] = f"{taken.year:04}:{taken:%m:%d %H:%M:%S}"
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = tags
    return exif.tobytes()
