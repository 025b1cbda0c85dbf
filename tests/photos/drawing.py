"""Pictures and files for the tests to read."""

import io
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
from PIL import Image, ImageOps
from PIL.ExifTags import IFD, Base

from photosorter.photos.metadata.xmp import NAMESPACES


def scene(width=96, height=64, seed=0):
    """Smooth colours with no symmetry, so that any wrong turn shows."""
    corners = np.random.default_rng(seed).integers(0, 256, (3, 4, 3), np.uint8)
    return cv2.resize(corners, (width, height))


def exif(orientation=1, taken=None, **shot):
    tags = Image.Exif()
    tags[Base.Orientation] = orientation
    if taken:
        shot["DateTimeOriginal"] = taken
    if shot:
        tags[IFD.Exif] = {Base[name]: value for name, value in shot.items()}
    return tags.tobytes()


def saved(picture, kind, **options):
    image = picture if isinstance(picture, Image.Image) else Image.fromarray(picture)
    file = io.BytesIO()
    if kind == "HEIF":
        speed = {"preset": "ultrafast"}
        pillow_heif.from_pillow(image).save(file, quality=80, enc_params=speed, **options)
    else:
        image.save(file, kind, **options)
    return file.getvalue()


def difference(pixels, expected):
    assert pixels.shape == expected.shape
    return np.abs(pixels.astype(int) - expected).mean()


def turned(pixels, orientation):
    file = io.BytesIO(saved(pixels, "PNG", exif=exif(orientation)))
    return np.asarray(ImageOps.exif_transpose(Image.open(file)))


def png_chunk(body):
    return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))


def xmp(body="", **properties):
    """A packet: `xmp(tiff_Orientation=6)`."""
    spaces = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
    simple = " ".join(f'{name.replace("_", ":", 1)}="{each}"' for name, each in properties.items())
    return (
        f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF {spaces}>\n'
        f'<rdf:Description rdf:about="" {simple}>{body}</rdf:Description></rdf:RDF></x:xmpmeta>'
    ).encode()


def lightroom_crop(left, top, right, bottom, **more):
    edges = {"Left": left, "Top": top, "Right": right, "Bottom": bottom}
    return xmp(**{"crs_HasCrop": True, **more}, **{f"crs_Crop{k}": v for k, v in edges.items()})


def dng(pixels, preview=None, packet=None, taken=None, orientation=1, sensor=None):
    """A linear DNG of these pixels, with the preview first. `sensor` replaces or adds tags."""
    jpeg = saved(pixels if preview is None else preview, "JPEG", quality=95)
    width, height = Image.open(io.BytesIO(jpeg)).size
    samples = ((pixels / 255) ** 2.2 * 65535).astype("<u2").tobytes()
    srgb = (32406, -15372, -4986, -9689, 18758, 415, 557, -2040, 10570)
    common = {274: orientation, 277: 3, 284: 1}
    first = common | {254: 1, 256: width, 257: height, 258: (8, 8, 8), 259: 7, 262: 6}
    first |= {271: "Drawn", 272: "Card", 273: 8000, 278: height, 279: len(jpeg), 330: 6000}
    first |= {50706: b"\1\4\0\0", 50721: tuple(each / 1e4 for each in srgb), 50778: 21}
    first |= {50728: (1.0, 1.0, 1.0)} | ({700: packet} if packet else {})
    first |= {36867: taken} if taken else {}
    main = common | {254: 0, 256: pixels.shape[1], 257: len(pixels), 258: (16, 16, 16), 259: 1}
    main |= {262: 34892, 273: 8000 + len(jpeg), 278: len(pixels), 279: len(samples)}
    start = b"II*\0\x08\0\0\0" + _directory(first, 8)
    tags = start.ljust(6000, b"\0") + _directory(main | (sensor or {}), 6000)
    return tags.ljust(8000, b"\0") + jpeg + samples


def _directory(tags, at):
    entries, extra = b"", b""
    for tag, value in sorted(tags.items()):
        values = value if isinstance(value, tuple) else (value,)
        if isinstance(value, str | bytes):
            data = value if isinstance(value, bytes) else value.encode() + b"\0"
            kind, count = 1 + isinstance(value, str), len(data)
        elif isinstance(values[0], float):
            kind, count = 10 if min(values) < 0 else 5, len(values)
            data = b"".join(struct.pack("<ii", round(each * 10_000), 10_000) for each in values)
        else:
            kind, count = 4 if tag in (254, 273, 279, 330) else 3, len(values)
            data = struct.pack(f"<{count}{'I' if kind == 4 else 'H'}", *values)
        if len(data) > 4:
            data, extra = struct.pack("<I", at + 6 + 12 * len(tags) + len(extra)), extra + data
        entries += struct.pack("<HHI4s", tag, kind, count, data)
    return struct.pack("<H", len(tags)) + entries + bytes(4) + extra
