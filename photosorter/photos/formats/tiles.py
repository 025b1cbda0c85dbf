"""Phone HEICs are grids of small HEVC frames, which FFmpeg decodes faster than libheif.

PyAV gives each tile as a stream, but not how they are laid out, so that is read here. Each tile is
shrunk as it arrives. Anything but a plain grid is left to libheif.
"""

import io
import struct
from dataclasses import dataclass

import numpy as np

from photosorter.photos.formats.boxes import Fields, boxes, item_properties, meta_boxes, orientation
from photosorter.photos.pixels import Pixels, Wanted

# A crop, a mirror, or a colour matrix that the frames themselves may not state.
_NOT_PLAIN = {b"clap", b"imir", b"colrnclx"}


@dataclass(frozen=True)
class Grid:
    size: tuple[int, int]  # width and height, before `orientation`
    tile: tuple[int, int]
    orientation: int
    items: list[int]  # the tiles, row by row


def plain_grid(data: bytes) -> Grid | None:
    """The main picture of a HEIC file, if it is a plain grid."""
    try:
        return _parse(memoryview(data))
    except (LookupError, struct.error):
        return None


def play(data: bytes, grid: Grid, wanted: Wanted) -> Pixels | None:
    """(h, w, 3) RGB, halved as often as `wanted` allows. None if any tile is not as promised."""
    import av

    (width, height), (tile_width, tile_height) = grid.size, grid.tile
    step = 1
    while max(grid.size) // (2 * step) >= wanted.least and not np.gcd(*grid.tile) % (2 * step):
        step *= 2
    rows, columns = -(-height // tile_height), -(-width // tile_width)
    mosaic = np.empty((rows, tile_height // step, columns, tile_width // step, 3), np.uint8)
    small = tile_width // step, tile_height // step
    converter = av.video.reformatter.VideoReformatter()
    try:
        with av.open(
            io.BytesIO(data), "r", "mov", {"protocol_whitelist": "none"}, metadata_errors="replace"
        ) as file:
            streams = {stream.id: stream for stream in file.streams.video}
            packets = {each.stream_index: each for each in file.demux() if each.size}
            decoder = streams[grid.items[0]].codec_context  # they all have the same parameters
            decoder.thread_count = 1
            for (row, column), item in zip(np.ndindex(rows, columns), grid.items, strict=True):
                (frame,) = decoder.decode(packets[streams[item].index]) + decoder.decode(None)
                decoder.flush_buffers()
                if (frame.width, frame.height) != grid.tile or frame.is_corrupt:
                    return None
                tile = converter.reformat(frame, *small, "rgb24", interpolation="AREA", threads=1)
                mosaic[row, :, column] = tile.to_ndarray()
    except (av.FFmpegError, KeyError, ValueError):
        return None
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
    return Grid(size, tile_size, orientation(whole), tiles)


def _tiles_of(primary: int, iref: memoryview) -> list[int]:
    id_size = 4 if iref[0] else 2
    for name, body in boxes(iref[4:]):
        fields = Fields(body)
        if name == b"dimg" and fields.number(id_size) == primary:
            return [fields.number(id_size) for _ in range(fields.number(2))]
    return []
