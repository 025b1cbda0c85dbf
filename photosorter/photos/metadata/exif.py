"""The few EXIF tags that matter, and the IPTC and XMP that come with them."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import IO

from PIL import Image, ImageFile, IptcImagePlugin
from PIL.ExifTags import IFD, Base

from photosorter.photos.metadata import xmp
from photosorter.photos.metadata.description import (
    NOTHING,
    DateSource,
    Description,
    dated,
    merged,
)
from photosorter.photos.metadata.times import written_time

_UNCALIBRATED = 0xFFFF
_RAW_EDITORS = re.compile(r"Lightroom|Camera Raw|darktable|RawTherapee|Capture One|DxO")
_IPTC_KEYWORDS, _IPTC_DAY, _IPTC_TIME = (2, 25), (2, 55), (2, 60)
_BLOCK = re.compile(rb"II\*\0\x08\0\0\0|MM\0\*\0\0\0\x08")
# The RAW formats that are TIFF under another mark: Olympus and Panasonic.
_TIFF_MARKS = {b"IIRO": b"II*\0", b"IIRS": b"II*\0", b"IIU\0": b"II*\0", b"MMOR": b"MM\0*"}
HEAD_BYTES = 262_144  # cameras put their tags first, before any large preview


@dataclass
class Tags:
    orientation: int = 1
    adobe_rgb: bool = False
    size: tuple[object, object] = (None, None)  # as the camera stored the pixels
    description: Description = NOTHING


def read_tags(get_exif: Callable[[], Image.Exif], packet: object = None) -> Tags:
    """As much as can be read. Pillow parses on demand, and fails on damage in many ways.

    `packet` is the file's XMP, where that is kept apart from its EXIF.
    """
    tags = Tags()
    with suppress(Exception):
        exif = get_exif()
        packet = packet or exif.get(Base.XMLPacket)
        if (orientation := exif.get(Base.Orientation, 1)) in range(1, 9):
            tags.orientation = int(orientation)
        shot = exif.get_ifd(IFD.Exif)
        tags.description = _description(exif, shot)
        tags.size = shot.get(Base.ExifImageWidth), shot.get(Base.ExifImageHeight)
        if shot.get(Base.ColorSpace) == _UNCALIBRATED:  # cameras embed no profile for it
            tags.adobe_rgb = exif.get_ifd(IFD.Interop).get(Base.InteropIndex) == "R03"
    if packet and isinstance(packet, bytes):
        tags.description = merged(xmp.embedded(packet), tags.description)
    return tags


def image_tags(image: ImageFile.ImageFile) -> Tags:
    """Of a file that Pillow has opened. No pixels are decoded."""
    tags = read_tags(lambda: Image.Image.getexif(image), image.info.get("xmp"))
    created = dated(DateSource.XMP, [written_time(image.info.get("Creation Time"))])
    tags.description = merged(tags.description, _iptc(image), Description(created))
    return tags


def parse_tags(block: bytes, packet: object = None) -> Tags:
    """The tags of an EXIF block, or of a file that is built on TIFF."""

    def parse() -> Image.Exif:
        exif = Image.Exif()
        exif.load(block)
        return exif

    return read_tags(parse, packet)


def tiff_tags(file: IO[bytes]) -> Tags:
    """Of a file that is built on TIFF, of which only the tags are read."""

    def parse() -> Image.Exif:
        exif = Image.Exif()
        exif.load_from_fp(file)
        return exif

    return read_tags(parse)


def find_tags(data: bytes) -> Tags:
    """The tags in a file of any format, or in its start, found without knowing its structure."""
    if data.startswith((b"II*\0", b"MM\0*")):
        return parse_tags(data)
    if mark := _TIFF_MARKS.get(data[:4]):
        return parse_tags(mark + data[4:HEAD_BYTES])
    # Canon's CR3 has several blocks, and the time is in the second.
    start = max(0, data.find(b"CMT2", 0, HEAD_BYTES)) if data[8:11] == b"crx" else 0
    block = _BLOCK.search(data, start)
    packet = xmp.find_packet(data[:HEAD_BYTES])
    return parse_tags(data[block.start() :][:HEAD_BYTES] if block else b"", packet)


def _description(exif: Image.Exif, shot: dict[int, object]) -> Description:

    taken = dated(
        DateSource.EXIF,
        (
            # CR3 files, and some careless writers, have these in the first directory.
            written_time(shot.get(tag) or exif.get(tag), shot.get(fraction) or exif.get(fraction))
            for tag, fraction in (
                (Base.DateTimeOriginal, Base.SubsecTimeOriginal),
                (Base.DateTimeDigitized, Base.SubsecTimeDigitized),
            )
        ),
    )
    software = str(exif.get(Base.Software, ""))
    if not taken and (Base.Make in exif or not software):  # else it is when an editor saved it
        taken = dated(DateSource.SAVED, [written_time(exif.get(Base.DateTime))])
    rating, words = exif.get(Base.Rating), exif.get(Base.XPKeywords)  # from Windows' Explorer
    words = words.decode("utf-16-le", "replace") if isinstance(words, bytes) else ""
    return Description(
        taken,
        int(rating) if rating is not None and rating in range(6) else None,
        xmp.tidy_keywords(words.rstrip("\0").split(";")),
        developed=bool(_RAW_EDITORS.search(software)),
    )


def _iptc(image: ImageFile.ImageFile) -> Description:
    found = NOTHING
    with suppress(Exception):
        if fields := IptcImagePlugin.getiptcinfo(image):
            words = fields.get(_IPTC_KEYWORDS) or []
            words = [words] if isinstance(words, bytes) else words
            found = Description(keywords=xmp.tidy_keywords(map(_iptc_text, filter(None, words))))
            day, time = fields.get(_IPTC_DAY), fields.get(_IPTC_TIME) or b""
            if isinstance(day, bytes) and isinstance(time, bytes):
                taken = written_time(day + b" " + time[:6])
                found = replace(found, dated=dated(DateSource.XMP, [taken]))
    return found


def _iptc_text(data: bytes) -> str:
    """Most writers leave out IPTC's mark for the encoding, whichever of the two they use."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
