"""What the start of a file tells of its picture, cheaply enough to ask at every listing."""

import re
import struct
from datetime import datetime

from photosorter.photos.kinds import format_of
from photosorter.photos.read import Unreadable, opened, read

_CLOSE_BYTES = 32_768  # where nearly every file has its tags; reading more would slow a listing
_EXIF_TIME = re.compile(rb"\d{4}:\d\d:\d\d \d\d:\d\d:\d\d\0")
_HEIF_SIZE = re.compile(rb"\0\0\0\x14ispe\0{4}(.{8})", re.DOTALL)
_JPEG_FRAMES = (0xFFC0, 0xFFC1, 0xFFC2)
_MOST_SEGMENTS = 1000
_MOVIE_HEAD = 512


def share_a_time(path: str, other: str) -> bool:
    """Whether some time is written in both. This needs no parser, and settles most pairs."""
    try:
        first, second = (set(_EXIF_TIME.findall(read(p, _CLOSE_BYTES))) for p in (path, other))
    except Unreadable:
        return False
    return not first.isdisjoint(second)


def capture_time(path: str) -> datetime | None:
    from photosorter.photos.metadata import exif
    from photosorter.photos.metadata.description import DateSource

    try:
        with opened(path) as file:
            head = file.read(exif.HEAD_BYTES)
            file.seek(0)
            tags = exif.tiff_tags(file) if format_of(head) == "TIFF" else exif.find_tags(head)
    except Unreadable:
        return None
    dated = tags.description.dated
    return dated.time if dated and dated.source is DateSource.EXIF else None


def movie_length(path: str) -> float | None:
    """Of an MP4 or MOV, in seconds. Its index, at either end, starts by saying so."""
    try:
        with opened(path) as file:
            at = 0
            for _ in range(_MOST_SEGMENTS):
                file.seek(at)
                head = file.read(_MOVIE_HEAD)
                size, name, long_size = struct.unpack_from(">I4sQ", head.ljust(16))
                if name == b"moov":
                    start = head.index(b"mvhd") + 4
                    layout = ">20xIQ" if head[start] else ">12xII"
                    ticks_a_second, ticks = struct.unpack_from(layout, head, start)
                    return float(ticks / ticks_a_second)
                if not head or (size := long_size if size == 1 else size) < 8:
                    break
                at += size
    except (Unreadable, struct.error, ValueError, IndexError, ArithmeticError):
        pass  # the scan of a video says what is wrong with it
    return None


def sides(path: str) -> tuple[int, int] | None:
    """The short and the long side, in pixels."""
    try:
        size = _size(path)
    except (Unreadable, struct.error):
        return None
    return (min(size), max(size)) if size and all(size) else None


def _size(path: str) -> tuple[int, ...] | None:
    with opened(path) as file:
        head = file.read(_CLOSE_BYTES)
        kind = format_of(head)
        if kind in ("HEIF", "AVIF"):  # its tiles and previews have sizes too
            sizes = [struct.unpack(">II", each) for each in _HEIF_SIZE.findall(head)]
            return max(sizes, key=sum, default=None)
        if kind == "JPEG":
            at = 2
            for _ in range(_MOST_SEGMENTS):
                file.seek(at)
                marker, length, *size = struct.unpack(">HHxHH", file.read(9))
                if marker in _JPEG_FRAMES:
                    return tuple(size)
                at += 2 + length
        elif kind in ("PNG", "TIFF", "WEBP"):
            from PIL import Image

            try:
                return Image.open(file, formats=[kind]).size
            except Exception:  # the scan says what is wrong with it
                return None
    return None
