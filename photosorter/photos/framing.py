"""The turn and the crop that an editor has noted for a photo, without applying them to its file."""

import json
from typing import NamedTuple

Box = tuple[float, float, float, float]  # left, top, right, bottom, as shares of a picture
WHOLE: Box = (0.0, 0.0, 1.0, 1.0)


class Framing(NamedTuple):
    """Without a `canvas`, `box` holds two opposite corners of the crop on the stored picture, as
    Lightroom notes them. With one, it is darktable's way: the picture is straightened, `canvas` is
    cut from the rectangle around the result, that is turned upright, and `box` is cut from it.
    """

    orientation: int = 0  # as in EXIF, in place of the file's own; 0 leaves that in force
    box: Box = WHOLE
    angle: float = 0.0  # degrees by which the crop leans clockwise on the stored picture
    canvas: Box | None = None
    exact: bool = True  # False where the editor cut or bent the picture in a way not noted here
    pixels: int = 0  # if given, a picture of any other size already is the editor's result
    of_raw: bool = False  # noted for the RAW file that this picture stands for

    @property
    def crops(self) -> bool:
        return self.box != WHOLE or bool(self.angle) or self.canvas not in (None, WHOLE)


Framings = tuple[Framing, ...]
"""From all who have a say. The first turn counts, and only what every crop keeps is shown."""

UNKNOWN_CROP = Framing(exact=False)


def as_text(framings: Framings) -> str:
    return json.dumps(framings, separators=(",", ":")) if framings else ""


def from_text(text: str) -> Framings:
    listed = json.loads(text or "[]")
    return tuple(Framing._make(tuple(f) if isinstance(f, list) else f for f in e) for e in listed)


def within(outer: Box, inner: Box) -> Box:
    """`inner` is in shares of `outer`. The result is in shares of what `outer` was cut from."""
    left, top, right, bottom = outer
    width, height = right - left, bottom - top
    return (
        left + inner[0] * width,
        top + inner[1] * height,
        left + inner[2] * width,
        top + inner[3] * height,
    )
