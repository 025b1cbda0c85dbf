"""Phone HEICs are grids of small HEVC frames. Played as a video, they decode twice as fast.

OpenCV's FFmpeg does that on the calling thread, and each tile is shrunk as it arrives, where
libheif builds and converts the whole picture. Anything but a plain grid is left to libheif.
"""

import io
import os
import struct
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from photosorter.photos.formats.boxes import Fields, boxes, item_properties, meta_boxes, orientation
from photosorter.photos.pixels import Pixels, Wanted

# Or they print about every damaged frame.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)

_START_CODE = b"\0\0\0\1"
# A crop, a mirror, or a colour matrix that the frames themselves may not state.
_NOT_PLAIN = {b"clap", b"imir", b"colrnclx"}


@dataclass(frozen=True)
class Grid:
    size: tuple[int, int]  # width and height, before `orientation`
    tile: tuple[int, int]
    orientation: int
    video: bytes  # the tiles, row by row, as an HEVC stream


def plain_grid(data: bytes) -> Grid | None:
    """The main picture of a HEIC file, if it is a plain grid."""
    try:
        return _parse(memoryview(data))
    except (LookupError, struct.error):
        return None


def play(grid: Grid, wanted: Wanted) -> Pixels | None:
    """(h, w, 3) RGB, halved as often as `wanted` allows. None if any tile is not as promised."""
    (width, height), (tile_width, tile_height) = grid.size, grid.tile
    if not cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG):
        return None
    step = 1
    while max(grid.size) // (2 * step) >= wanted.least and not np.gcd(*grid.tile) % (2 * step):
        step *= 2
    rows, columns = -(-height // tile_height), -(-width // tile_width)
    mosaic = np.empty((rows, tile_height // step, columns, tile_width // step, 3), np.uint8)
    stream = io.BytesIO(grid.video)
    video = cv2.VideoCapture(stream, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])  # type: ignore[call-overload]
    try:
        for row, column in np.ndindex(rows, columns):
            decoded, frame = video.read()
            if not decoded or frame.shape != (tile_height, tile_width, 3):
                return None
            while len(frame) > mosaic.shape[1]:
                frame = cv2.resize(frame, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            mosaic[row, :, column] = cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)
    finally:
        video.release()
    whole = mosaic.reshape(rows * mosaic.shape[1], -1, 3)
    return whole[: max(1, height // step), : max(1, width // step)]


def _parse(file: memoryview) -> Grid | None:
    meta = meta_boxes(file)
    primary = int.from_bytes(meta[b"pitm"][4:])
    tiles = _tiles_of(primary, meta[b"iref"])
    properties = item_properties(meta)
    whole, tile = properties[primary], properties[tiles[0]]
    size, tile_size = (struct.unpack(">4xII", each[b"ispe"]) for each in (whole, tile))
    if (
        _NOT_PLAIN & {*whole, *tile}
        or any(properties[other] != tile for other in tiles)
        or b"irot" in tile
        or 0 in tile_size
        or len(tiles) != -(-size[0] // tile_size[0]) * -(-size[1] // tile_size[1])
        or len(tiles) < 2
    ):
        return None
    extents = _extents(meta[b"iloc"])
    units = list(_parameter_sets(tile[b"hvcC"]))
    length_size = (tile[b"hvcC"][21] & 3) + 1
    for item in tiles:
        fields = Fields(file[extents[item]])
        while fields.rest:
            units.append(fields.take(fields.number(length_size)))
    return Grid(size, tile_size, orientation(whole), _START_CODE.join([b"", *units]))


def _tiles_of(primary: int, iref: memoryview) -> list[int]:
    id_size = 4 if iref[0] else 2
    for name, body in boxes(iref[4:]):
        fields = Fields(body)
        if name == b"dimg" and fields.number(id_size) == primary:
            return [fields.number(id_size) for _ in range(fields.number(2))]
    return []


def _extents(iloc: memoryview) -> dict[int, slice]:
    """Where in the file each item is, for those that are there in one piece."""
    fields = Fields(iloc)
    version = fields.take(4)[0]
    offset_size, length_size = divmod(fields.number(1), 16)
    base_size, index_size = divmod(fields.number(1), 16)
    id_size = 4 if version == 2 else 2
    found = {}
    for _ in range(fields.number(id_size)):
        item = fields.number(id_size)
        elsewhere = fields.number(4 if version else 2)
        base, pieces = fields.number(base_size), fields.number(2)
        piece_size = (index_size if version else 0) + offset_size + length_size
        piece = Fields(fields.take(pieces * piece_size)[-offset_size - length_size :])
        if pieces == 1 and not elsewhere:
            start = base + piece.number(offset_size)
            found[item] = slice(start, start + piece.number(length_size))
    return found


def _parameter_sets(hvcc: bytes) -> Iterator[memoryview]:
    fields = Fields(memoryview(hvcc)[22:])
    for _ in range(fields.number(1)):
        fields.take(1)
        for _ in range(fields.number(2)):
            yield fields.take(fields.number(2))
