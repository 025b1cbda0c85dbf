"""The boxes of a HEIC or AVIF file, for what the libraries that decode them do not tell."""

import struct
from collections.abc import Iterator

from photosorter.photos.framing import WHOLE, Box

Properties = dict[bytes, bytes]
# EXIF's orientations: by the mirror's axis, if there is one, and by quarter turns anticlockwise.
_ORIENTATIONS = {b"": (1, 8, 3, 6), b"\0": (4, 5, 2, 7), b"\1": (2, 7, 4, 5)}


class Fields:
    """Big-endian fields, one after another."""

    def __init__(self, data: memoryview) -> None:
        self.rest = data

    def take(self, length: int) -> memoryview:
        if not 0 <= length <= len(self.rest):
            raise IndexError(length)
        taken, self.rest = self.rest[:length], self.rest[length:]
        return taken

    def number(self, length: int) -> int:
        return int.from_bytes(self.take(length))


def boxes(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    fields = Fields(data)
    while fields.rest:
        size, name = fields.number(4), bytes(fields.take(4))
        length = fields.number(8) - 16 if size == 1 else size - 8 if size else len(fields.rest)
        yield name, fields.take(length)


def meta_boxes(file: memoryview) -> dict[bytes, memoryview]:
    return next((dict(boxes(body[4:])) for name, body in boxes(file) if name == b"meta"), {})


def item_properties(meta: dict[bytes, memoryview]) -> dict[int, Properties]:
    iprp = dict(boxes(meta[b"iprp"]))
    listed = [
        (name + bytes(body[:4]) if name == b"colr" else name, bytes(body))
        for name, body in boxes(iprp[b"ipco"])
    ]
    fields = Fields(iprp[b"ipma"])
    id_size = 4 if fields.number(1) else 2
    index_size, mask = (2, 0x7FFF) if fields.number(3) & 1 else (1, 0x7F)
    found = {}
    for _ in range(fields.number(4)):
        item = fields.number(id_size)
        indices = [fields.number(index_size) & mask for _ in range(fields.number(1))]
        found[item] = dict(listed[index - 1] for index in indices if index)
    return found


def main_properties(data: bytes) -> Properties:
    """Those of the main picture. Empty if they cannot be read."""
    try:
        meta = meta_boxes(memoryview(data))
        return item_properties(meta)[int.from_bytes(meta[b"pitm"][4:])]
    except LookupError:
        return {}


def orientation(properties: Properties) -> int:
    turns = int.from_bytes(properties.get(b"irot", b"")[:1]) & 3
    return _ORIENTATIONS[bytes(axis & 1 for axis in properties.get(b"imir", b"")[:1])][turns]


def clean_aperture(properties: Properties, size: tuple[int, int]) -> Box:
    """The crop box, which is given by its size and by how far its centre is from the picture's."""
    if b"clap" not in properties:
        return WHOLE
    numbers = struct.unpack(">4IiIiI", properties[b"clap"])
    width, height, x, y = (a / b for a, b in zip(numbers[::2], numbers[1::2], strict=True))
    x, width, y, height = x / size[0], width / size[0], y / size[1], height / size[1]
    return 0.5 + x - width / 2, 0.5 + y - height / 2, 0.5 + x + width / 2, 0.5 + y + height / 2
