"""A file's bytes to upright sRGB pixels. Every view, the learner and the export come this way."""

import re
import sys
from dataclasses import dataclass
from datetime import datetime

from PIL import Image
from PIL.ExifTags import Base

from photosorter.message import Message
from photosorter.photos.colour import to_srgb
from photosorter.photos.formats.bitmaps import open_bitmap, open_image, open_jpeg
from photosorter.photos.formats.limits import room_for, too_large
from photosorter.photos.formats.source import Source
from photosorter.photos.kinds import format_of
from photosorter.photos.pixels import Pixels, Wanted, shrink, upright
from photosorter.photos.read import NO_MEMORY, Unreadable, damaged, digest

# Only Pillow and NumPy raise `MemoryError`; the other libraries say so in words. libheif's "Memory
# allocation error" is not among them, since it also says that of nonsense in a header.
_OUT_OF_MEMORY = re.compile(r"MemoryError|(insufficient|out of) memory|allocating|bad_alloc", re.I)
_HASHED_ROWS = 256  # to twice this: all of a picture at scan size, and little work at full size


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Pixels  # (h, w, 3), upright sRGB, C-contiguous
    width: int  # of the whole photo, upright
    height: int
    taken: datetime | None  # by the camera's clock, with no time zone
    stored_hash: bytes = b""  # of the pixels before any tag turned or recoloured them


def decode(
    data: bytes, side: int | None, at_least: int | None = None, previews: bool = True
) -> Picture:
    """The picture with a long side of `side`, or its own if that is less or `side` is None.

    With `at_least`, the long side may be anything from there to `side` where that saves work.
    With `previews`, the small copy inside a HEIC may stand in. The camera's JPEG inside a RAW
    file always may, so that its colours are the same at every size. Raises only `Unreadable`.
    """
    if not data:
        raise Unreadable(Message.tr("an empty file"))
    if not (kind := format_of(data)):
        raise Unreadable(Message.tr("not a picture in a known format"))
    most = side or sys.maxsize
    wanted = Wanted(min(at_least or most, most), most)
    try:
        source = _open(data, kind, wanted, previews)
        with room_for(source.working_pixels):
            return _render(source, wanted)
    except Unreadable:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise too_large() from error
    except ImportError as error:
        reason = Message.tr("its decoder did not load: {cause}", cause=str(error))
        raise Unreadable(reason, passing=True) from error
    except Exception as error:  # several native libraries, each with its own ways to fail
        if _OUT_OF_MEMORY.search(repr(error)):
            raise Unreadable(NO_MEMORY, passing=True) from error
        raise damaged(kind) from error


def _open(data: bytes, kind: str, wanted: Wanted, previews: bool) -> Source:
    if kind == "JPEG":
        return open_jpeg(data, wanted)
    # The rarer formats' libraries load on first use.
    if kind in ("HEIF", "AVIF"):
        from photosorter.photos.formats.heif import open_avif, open_heic

        return open_heic(data, wanted, previews) if kind == "HEIF" else open_avif(data, wanted)
    if kind == "RAW" or (kind == "TIFF" and _is_raw(data)):
        from photosorter.photos.formats.raw import open_raw

        return open_raw(data, wanted)
    return open_bitmap(data, kind, wanted)


def _is_raw(tiff: bytes) -> bool:
    """A RAW file's first TIFF picture is a thumbnail, or sensor data that Pillow does not know."""
    try:
        tags = open_image(tiff, "TIFF").getexif()
    except (OSError, ValueError):
        return True
    return Base.DNGVersion in tags or tags.get(Base.NewSubfileType) == 1


def _render(source: Source, wanted: Wanted) -> Picture:
    pixels = shrink(source.load(), wanted)
    rows = pixels[:: max(1, len(pixels) // _HASHED_ROWS)]
    stored_hash = digest(repr(pixels.shape).encode() + rows.tobytes())
    del rows  # a view, which would keep a full-size picture alive
    pixels = to_srgb(pixels, source.profile)
    pixels = upright(pixels, source.orientation)
    width, height = source.size[::-1] if source.orientation >= 5 else source.size
    return Picture(pixels, width, height, source.taken, stored_hash)
