"""The turn and the crop in darktable's history, where each step holds a module's C structure."""

import base64
import struct
import zlib
from collections.abc import Mapping, Sequence

from photosorter.photos.framing import UNKNOWN_CROP, WHOLE, Box, Framing, within

_ORIENTATIONS = (1, 4, 2, 3, 5, 6, 8, 7)  # EXIF's, by the bits of the "flip" module
_LONGEST = 4096  # bytes; the structures that are read here have under 1,000
# Where "rotate and perspective" keeps the mode and the edges of its own crop, by version.
_AUTOMATIC_CROP = {"4": 40, "5": 36}
_Step = Mapping[str, str]


def framing(history: Sequence[_Step]) -> Framing:
    """`history` holds the steps that were not undone, oldest first."""
    last = {step.get("darktable:operation", ""): step for step in history}
    steps = {name: step for name, step in last.items() if step.get("darktable:enabled") != "0"}
    try:
        found = _framing(steps)
    except (ValueError, LookupError, struct.error, zlib.error):
        return UNKNOWN_CROP if steps.keys() & {"crop", "clipping"} else Framing()
    if found.crops or not found.exact:
        return found
    return Framing(found.orientation)


def _framing(steps: Mapping[str, _Step]) -> Framing:
    orientation, box, angle, canvas, exact = 0, WHOLE, 0.0, WHOLE, True
    if step := steps.get("flip"):
        (bits,) = struct.unpack_from("<i", _settings(step))
        orientation = _ORIENTATIONS[bits] if bits >= 0 else 0
    if step := steps.get("clipping"):  # "crop and rotate", the only crop before darktable 3.6
        settings = _settings(step)
        lean, *edges = struct.unpack_from("<5f", settings)
        keystone = any(settings[20:28]) or any(settings[68:72])
        box = _box(*map(abs, edges))
        exact = not (lean or keystone or min(edges) < 0)  # a negative edge means a mirror
    if step := steps.get("crop"):
        box = within(box, _box(*struct.unpack_from("<4f", _settings(step))))
    if step := steps.get("ashift"):
        settings = _settings(step)
        lean, *bends = struct.unpack_from("<4f", settings)
        at = _AUTOMATIC_CROP[step["darktable:modversion"]]
        mode, left, right, top, bottom = struct.unpack_from("<i4f", settings, at)
        if any(bends) or not abs(lean) <= 180:
            exact = False
        else:
            angle, canvas = round(lean, 4), _box(left, top, right, bottom) if mode else WHOLE
    # Bending alone cuts off no more than the rim, so without a crop there is nothing to protect.
    return Framing(orientation, box, angle, canvas, exact or box == WHOLE)


def _box(*edges: float) -> Box:
    left, top, right, bottom = (round(edge, 6) for edge in edges)
    if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
        raise ValueError(edges)
    return left, top, right, bottom


def _settings(step: _Step) -> bytes:
    text = step["darktable:params"]
    if text.startswith("gz"):  # two digits for the ratio follow
        return zlib.decompressobj().decompress(base64.b64decode(text[4:]), _LONGEST)
    return bytes.fromhex(text)
