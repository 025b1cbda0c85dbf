"""What the files beside a photo say of it: XMP, Google Takeout's JSON and Apple's AAE."""

import json
import os
import plistlib
import zlib
from collections.abc import Iterable
from dataclasses import replace
from xml.parsers.expat import ExpatError

from photosorter.message import Message
from photosorter.photos.finding.sidecars import Role, Sidecar
from photosorter.photos.framing import UNKNOWN_CROP, Framing
from photosorter.photos.kinds import RAWS, extension_of
from photosorter.photos.metadata import xmp
from photosorter.photos.metadata.description import NOTHING, DateSource, Description, dated, merged
from photosorter.photos.metadata.exif import tiff_tags
from photosorter.photos.metadata.name_dates import date_in
from photosorter.photos.metadata.times import unix_time
from photosorter.photos.read import Unreadable, opened, over_limit, read

MAX_BYTES = 50_000_000  # brush strokes make the largest, of a few megabytes
_ODD_CONTENT = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


def around(path: str, sidecars: Iterable[Sidecar]) -> tuple[Description, dict[str, Unreadable]]:
    """What a photo's sidecars and its name say, and why any sidecar could not be read."""
    said, problems = [], {}
    for sidecar in sidecars:
        data = b""
        try:
            if (kind := extension_of(sidecar.path)) == "dng":
                said.append(_in_dng(sidecar.path))
                continue
            if sidecar.size > MAX_BYTES:
                raise over_limit(MAX_BYTES)
            data = read(sidecar.path)
            found = _takeout(data) if kind == "json" else _aae(data) if kind == "aae" else None
            found = found or _xmp(data, path)
        except Unreadable as error:
            problems[sidecar.path] = error
            unseen = not data and sidecar.size and kind != "json"  # so it may hold a crop
            found = Description(framings=(UNKNOWN_CROP,)) if unseen else xmp.of_damaged(data)
        if sidecar.role is Role.OF_ORIGINAL:
            found = replace(found, framings=())
        said.append(_of_raw(found) if sidecar.role is Role.OF_RAW else found)
    name = dated(DateSource.NAME, [date_in(os.path.splitext(os.path.basename(path))[0])])
    return merged(*said, Description(name)), problems


def _of_raw(found: Description) -> Description:
    return replace(found, framings=tuple(each._replace(of_raw=True) for each in found.framings))


def _xmp(data: bytes, photo: str) -> Description:
    packet = xmp.Packet(xmp.parse_tree(data))
    meant = packet.text("photoshop:SidecarForExtension").lower()
    found = xmp.beside(packet)
    return _of_raw(found) if meant in RAWS and meant != extension_of(photo) else found


def _in_dng(path: str) -> Description:
    """Lightroom writes into a DNG what it would put beside any other RAW file."""
    with opened(path) as file:
        return _of_raw(replace(tiff_tags(file).description, dated=None, developed=False))


def _takeout(data: bytes) -> Description:
    try:
        notes = json.loads(data)
        taken = unix_time(float(notes["photoTakenTime"]["timestamp"]))
    except _ODD_CONTENT as error:
        if b"photoTakenTime" not in data:
            return NOTHING  # some other program's JSON
        raise Unreadable(Message.tr("damaged: Takeout's date cannot be read")) from error
    return Description(dated(DateSource.TAKEOUT, [taken]), 5 if notes.get("favorited") else None)


def _aae(data: bytes) -> Description:
    """Apple does not say how its crops are measured, so it is only noted that there is one."""
    try:
        packed = plistlib.loads(data)["adjustmentData"]
        recipe = json.loads(zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, MAX_BYTES))
        pixels = int(recipe["metadata"]["masterWidth"]) * int(recipe["metadata"]["masterHeight"])
        for step in recipe["adjustments"]:
            if step["identifier"] == "Crop" and step.get("enabled", True):
                settings = step.get("settings", {})
                if settings.get("width", 0) * settings.get("height", 0) < pixels:
                    return Description(framings=(Framing(exact=False, pixels=pixels),))
    except (*_ODD_CONTENT, ExpatError, zlib.error):
        pass  # other apps keep recipes of their own in these files
    return NOTHING
