"""Knowing a picture again after another program has rewritten its file's tags.

A fingerprint is two short hashes: of the decoded pixels, which takes a scan, and of a JPEG's or
PNG's compressed picture data, which takes no decoder. Either is `UNKNOWN` or enough for a match.
"""

from photosorter.photos.kinds import format_of
from photosorter.photos.read import digest

HALF = 8
UNKNOWN = bytes(HALF)
# Any change to compressed data shifts all that follows it, so evenly spread bytes are enough.
SAMPLED_BYTES = 65_536
MOST_PARTS = 100_000
_FRAMES, _SCAN = (b"\xff\xc0", b"\xff\xc1", b"\xff\xc2"), b"\xff\xda"


def fingerprint(data: bytes, of_pixels: bytes = UNKNOWN) -> bytes:
    find = {"JPEG": _in_jpeg, "PNG": _in_png}.get(format_of(data) or "")
    picture = find(data) if find else b""
    return of_pixels[:HALF] + (digest(picture)[:HALF] if picture else UNKNOWN)


def halves(whole: bytes | None) -> list[bytes]:
    """Those of its hashes that are known."""
    return [half for half in (whole[:HALF], whole[HALF:]) if half != UNKNOWN] if whole else []


def was_decoded(whole: bytes | None) -> bool:
    return whole is not None and not whole.startswith(UNKNOWN)


def _in_jpeg(data: bytes) -> bytes:
    at, frame = 2, b""
    for _ in range(MOST_PARTS):
        marker, end = data[at : at + 2], at + 2 + int.from_bytes(data[at + 2 : at + 4])
        if marker == _SCAN:
            length = len(data) - at
            return frame + length.to_bytes(8) + data[at :: 1 + length // SAMPLED_BYTES]
        if not marker.startswith(b"\xff"):
            break
        if marker in _FRAMES:
            frame = data[at:end]
        at = end
    return b""


def _in_png(data: bytes) -> bytes:
    """The checksums that end the picture's own chunks."""
    at, checksums = 8, []
    for _ in range(MOST_PARTS):
        kind = data[at + 4 : at + 8]
        at += 12 + int.from_bytes(data[at : at + 4])
        if kind in (b"IHDR", b"PLTE", b"IDAT"):
            checksums.append(data[at - 4 : at])
        if kind == b"IEND":
            return b"".join(checksums)
    return b""
