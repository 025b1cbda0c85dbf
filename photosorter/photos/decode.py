"""A file's bytes to upright sRGB pixels. Every view, the learner and the export come this way."""

import math
import mmap
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from PIL import Image
from PIL.ExifTags import Base

from photosorter.message import Message
from photosorter.photos.colour import to_srgb
from photosorter.photos.cropping import Frame, cut, frame_of
from photosorter.photos.formats.bitmaps import open_bitmap, open_image, open_jpeg
from photosorter.photos.formats.limits import room_for, too_large
from photosorter.photos.formats.source import Source
from photosorter.photos.framing import Framings
from photosorter.photos.kinds import format_of
from photosorter.photos.metadata.description import NOTHING, DateSource, Description
from photosorter.photos.pixels import Pixels, Wanted, shrink, upright
from photosorter.photos.read import NO_MEMORY, Unreadable, damaged, digest

# Only Pillow and NumPy raise `MemoryError`; the other libraries say so in words. libheif's "Memory
# allocation error" is not among them, since it also says that of nonsense in a header.
_OUT_OF_MEMORY = re.compile(r"MemoryError|(insufficient|out of) memory|allocating|bad_alloc", re.I)
# Others just call the file broken, which is believed only while this much memory is to be had.
_ENOUGH_MEMORY = 10**9
_HASHED_ROWS = 256  # to twice this: all of a picture at scan size, and little work at full size
_UNDONE = {6: 8, 8: 6}  # every other orientation undoes itself


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Pixels  # (h, w, 3), upright sRGB, C-contiguous
    width: int  # of the whole photo, upright and cropped
    height: int
    description: Description = NOTHING  # what the file itself notes
    stored_hash: bytes = b""  # of the pixels before any tag turned or recoloured them
    cropped: bool = False  # the file holds more than this
    shows_too_much: bool = False  # an editor's crop could not be applied, so it must not be shared

    @property
    def taken(self) -> datetime | None:
        """By the camera's own word, with no time zone. `description` may know a lesser date."""
        dated = self.description.dated
        return dated.time if dated and dated.source is DateSource.EXIF else None


def decode(
    data: bytes,
    side: int | None,
    at_least: int | None = None,
    previews: bool = True,
    framings: Framings | None = (),
) -> Picture:
    """The picture with a long side of `side`, or its own if that is less or `side` is None.

    With `at_least`, the long side may be anything from there to `side` where that saves work.
    With `previews`, the small copy inside a HEIC may stand in. The camera's JPEG inside a RAW
    file always may, so that its colours are the same at every size. `framings` are those of its
    sidecars; with None, even the file's own crop is left undone. Raises only `Unreadable`.
    """
    most = side or sys.maxsize
    wanted = Wanted(min(at_least or most, most), most)
    with _explained(data) as kind:
        source = _open(data, kind, wanted, previews, framings)
        if part := _frame(source, framings).part:
            scale = max(source.size) / max(part.size)
            larger = Wanted(*(math.ceil((each + 1) * scale) for each in (wanted.least, most)))
            source = _open(data, kind, larger, previews, framings)
        try:
            return _render(source, wanted, framings)
        except Unreadable:
            if not source.spare:
                raise
            return _render(source.spare, wanted, framings)


def embedded_description(data: bytes) -> Description:
    """What `decode` would give as the description, for a fraction of the work."""
    with _explained(data) as kind:
        return _open(data, kind, Wanted(1, 1), False, None).description


@contextmanager
def _explained(data: bytes) -> Iterator[str]:
    """Gives the file's format, and turns whatever goes wrong with it into `Unreadable`."""
    if not data:
        raise Unreadable(Message.tr("an empty file"))
    if not (kind := format_of(data)):
        raise Unreadable(Message.tr("not a picture in a known format"))
    try:
        yield kind
    except Unreadable:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise too_large() from error
    except ImportError as error:
        reason = Message.tr("its decoder did not load: {cause}", cause=str(error))
        raise Unreadable(reason, passing=True) from error
    except Exception as error:  # several native libraries, each with its own ways to fail
        if _OUT_OF_MEMORY.search(repr(error)) or _memory_is_short():
            raise Unreadable(NO_MEMORY, passing=True) from error
        raise damaged(kind) from error


def _memory_is_short() -> bool:
    try:
        mmap.mmap(-1, _ENOUGH_MEMORY).close()  # only reserved, never filled
    except (OSError, MemoryError):
        return True
    return False


def _open(
    data: bytes, kind: str, wanted: Wanted, previews: bool, framings: Framings | None
) -> Source:
    if kind == "JPEG":
        return open_jpeg(data, wanted)
    # The rarer formats' libraries load on first use.
    if kind in ("HEIF", "AVIF"):
        from photosorter.photos.formats.heif import open_avif, open_heic

        return open_heic(data, wanted, previews) if kind == "HEIF" else open_avif(data, wanted)
    if kind == "RAW" or (kind == "TIFF" and _is_raw(data)):
        from photosorter.photos.formats.raw import open_raw

        return open_raw(data, wanted, framings)
    return open_bitmap(data, kind, wanted)


def _is_raw(tiff: bytes) -> bool:
    """A RAW file's first TIFF picture is a thumbnail, or sensor data that Pillow does not know."""
    try:
        tags = open_image(tiff, "TIFF").getexif()
    except (OSError, ValueError):
        return True
    return Base.DNGVersion in tags or tags.get(Base.NewSubfileType) == 1


def _frame(source: Source, framings: Framings | None) -> Frame:
    return Frame(source.own_orientation) if framings is None else frame_of(source, framings)


def _render(source: Source, wanted: Wanted, framings: Framings | None) -> Picture:
    frame = _frame(source, framings)
    size, orientation = source.size, source.orientation
    with room_for(source.working_pixels):
        pixels = source.load()
        if frame.part or frame.orientation != source.own_orientation:
            size, orientation = source.stored_size, frame.orientation
            pixels = upright(pixels, _UNDONE.get(source.turned, source.turned))
        if frame.part:
            pixels, size = cut(pixels, frame.part, size), frame.part.size
        pixels = shrink(pixels, wanted)
        rows = pixels[:: max(1, len(pixels) // _HASHED_ROWS)]
        stored_hash = digest(repr(pixels.shape).encode() + rows.tobytes())
        del rows  # a view, which would keep a full-size picture alive
        pixels = to_srgb(pixels, source.profile)
        pixels = upright(pixels, orientation)
    width, height = size[::-1] if orientation >= 5 else size
    cropped = bool(frame.part) or source.shows_crop
    return Picture(pixels, width, height, source.description, stored_hash, cropped, not frame.exact)
