import io
import struct
import subprocess
import sys
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import cache

import numpy as np
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from photosorter.photos.decode import decode
from photosorter.photos.formats import bitmaps, limits, tiles
from photosorter.photos.formats.jpeg import from_jpeg, to_jpeg
from photosorter.photos.pixels import Wanted
from photosorter.photos.read import Unreadable
from tests.photos.drawing import difference, exif, png_chunk, saved, scene, turned, xmp

TAGGED = ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"]
KINDS = [*TAGGED, "GIF", "BMP"]


@cache
def sample(kind):
    if kind == "grid":
        return saved(scene(250, 120), "HEIF", tile_size=64, save_nclx_profile=False)
    return saved(scene(), kind, exif=exif(1, "2024:05:06 07:08:09"))


@pytest.mark.parametrize("kind", KINDS)
def test_every_format_gives_its_picture(kind):
    assert difference(decode(sample(kind), None).pixels, scene()) < 5


@pytest.mark.parametrize("orientation", range(2, 9))
@pytest.mark.parametrize("kind", TAGGED)
def test_a_photo_is_turned_upright_exactly_once(kind, orientation):
    picture = decode(saved(scene(), kind, exif=exif(orientation)), None)
    expected = turned(scene(), orientation)
    assert difference(picture.pixels, expected) < 5
    assert (picture.height, picture.width) == expected.shape[:2]
    assert picture.pixels.flags.c_contiguous


@pytest.mark.parametrize("kind", ["HEIF", "AVIF"])
@pytest.mark.parametrize(("recorded", "turn"), [((96, 64), 6), ((64, 96), 1)])
def test_exif_turns_a_silent_container_unless_the_pixels_were_turned(kind, recorded, turn):
    tags = exif(ExifImageWidth=recorded[0], ExifImageHeight=recorded[1])
    # Encoders move the tag into the container, so it is smuggled in as its neighbour.
    upright, smuggled, turning = (
        struct.pack(">HHIH", tag, 3, 1, value) for tag, value in ((274, 1), (275, 1), (274, 6))
    )
    data = saved(scene(), kind, exif=tags.replace(upright, smuggled)).replace(smuggled, turning)
    assert difference(decode(data, None).pixels, turned(scene(), turn)) < 5


@pytest.mark.parametrize(
    "chunk",
    [
        b"eXIf" + exif(6)[6:],
        b"iTXtXML:com.adobe.xmp\0\0\0\0\0" + xmp(tiff_Orientation=6),
        b"zTXtRaw profile type exif\0\0" + zlib.compress(b"\nexif\n9\n" + exif(6).hex().encode()),
    ],
    ids=["exif", "xmp", "imagemagick"],
)
def test_png_tags_count_when_they_follow_the_pixels(chunk):
    data = saved(scene(), "PNG")
    data = data[:-12] + png_chunk(chunk) + png_chunk(b"tEXtNote\0" + b"x" * 200_000) + data[-12:]
    assert difference(decode(data, None).pixels, turned(scene(), 6)) == 0


@given(
    st.sampled_from(["JPEG", "BMP"]),
    st.tuples(st.integers(1, 700), st.integers(1, 700)),
    st.integers(1, 400),
    st.none() | st.integers(1, 400),
)
def test_the_size_is_as_asked_and_never_enlarged(kind, size, side, at_least):
    picture = decode(saved(scene(*size), kind), side, at_least)
    assert (picture.width, picture.height) == size
    most = min(side, max(size))
    assert min(at_least or most, most) <= max(picture.pixels.shape[:2]) <= most


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
@pytest.mark.parametrize("side", [50, 130, 250, 400])
def test_fine_stripes_shrink_to_grey_and_not_to_moire(kind, side):
    stripes = np.tile(np.uint8([0, 255]), (64, 350))
    assert decode(saved(stripes, kind, quality=95), side).pixels.std() < 35


@pytest.mark.parametrize("kind", TAGGED)
def test_the_capture_time_is_read(kind):
    assert decode(sample(kind), 32).taken == datetime(2024, 5, 6, 7, 8, 9)


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("tags", [exif(1, "0000:00:00 00:00:00"), exif(77), b"Exif\0\0MM\0*junk"])
def test_nonsense_tags_cost_only_the_tags(tags):
    picture = decode(saved(scene(), "JPEG", exif=tags), None)
    assert (picture.taken, picture.width) == (None, 96)


@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_cut_short_shows_what_it_has(mode, progressive):
    image = Image.fromarray(scene(400, 400)).convert(mode)
    data = saved(image, "JPEG", progressive=progressive)
    pixels = decode(data[: len(data) * 2 // 3], None).pixels
    assert difference(pixels[:100], np.asarray(image.convert("RGB"))[:100]) < 5


def test_a_jpeg_header_with_only_zeros_after_it_is_refused():
    data = sample("JPEG")
    with pytest.raises(Unreadable, match="damaged"):
        decode(data[: data.index(b"\xff\xda") + 14] + bytes(5000), None)


@pytest.mark.parametrize("data", [b"", b"<html>", b"\xff\xd8\xff" + bytes(99), b"II*\0" * 99])
def test_what_is_no_picture_is_refused_for_good(data):
    with pytest.raises(Unreadable) as failure:
        decode(data, 384)
    assert not failure.value.passing


@settings(max_examples=300)
@given(st.sampled_from([*KINDS, "grid"]), st.floats(0, 1), st.binary(max_size=4), st.booleans())
def test_damage_gives_a_picture_or_a_reason(kind, where, junk, cut):
    data = sample(kind)
    at = int(where**2 * len(data))  # most often in the header
    try:
        picture = decode(data[:at] + junk + (b"" if cut else data[at + len(junk) :]), 32)
    except Unreadable as failure:
        assert failure.reason
    else:
        assert picture.pixels.shape[2] == 3


@pytest.mark.parametrize("side", [16_000, 40_000])
def test_too_many_pixels_are_refused_from_the_header_alone(side):
    header = png_chunk(b"IHDR" + struct.pack(">IIB4x", side, side, 1)) + png_chunk(b"IDAT")
    with pytest.raises(Unreadable, match="250 megapixels"):
        decode(b"\x89PNG\r\n\x1a\n" + header, 384)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a memory cap")
@pytest.mark.parametrize("kind", ["JPEG", "progressive", "WEBP"])
def test_running_out_of_memory_is_a_passing_failure(kind):
    code = """if True:
        import resource, sys, psutil
        from photosorter.photos.decode import Unreadable, decode
        cap = psutil.Process().memory_info().vms + 100 * 2**20
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        try:
            decode(sys.stdin.buffer.read(), int(sys.argv[1]))
        except Unreadable as failure:
            print(failure.passing)
    """
    if kind == "WEBP":
        data = bytearray(saved(scene(), "WEBP"))
        struct.pack_into("<HH", data, data.index(b"\x9d\x01\x2a") + 3, 10_000, 10_000)
    else:
        data = bytearray(saved(scene(), "JPEG", progressive=kind == "progressive"))
        frame = data.index(b"\xff\xc0" if kind == "JPEG" else b"\xff\xc2")
        struct.pack_into(">HH", data, frame + 5, 15_000, 15_000)
    side = "0" if kind == "JPEG" else "384"
    run = subprocess.run([sys.executable, "-c", code, side], input=data, capture_output=True)
    assert run.stdout == b"True\n"


@pytest.mark.parametrize(("huge_from", "together"), [(1, False), (10**6, True)])
def test_only_huge_pictures_take_turns(monkeypatch, huge_from, together):
    meeting = threading.Barrier(2, timeout=10 if together else 0.2)

    def wait_for_the_other(image, wanted):
        meeting.wait()
        return scene()

    monkeypatch.setattr(limits, "_HUGE_PIXELS", huge_from)
    monkeypatch.setattr(bitmaps, "flatten", wait_for_the_other)
    with ThreadPoolExecutor(2) as pool:
        for _ in range(2):
            pool.submit(decode, sample("PNG"), 32)
    assert meeting.broken != together


@pytest.mark.parametrize("orientation", [1, 3, 5, 6, 8])
def test_a_tiled_heic_looks_the_same_by_either_decoder(orientation):
    options = {"tile_size": 64, "save_nclx_profile": False, "exif": exif(orientation)}
    data = saved(scene(250, 120), "HEIF", **options)
    grid = tiles.plain_grid(data)
    assert (grid is None) == (orientation == 5)  # mirrored
    assert grid is None or tiles.play(data, grid, Wanted(125, 125)).shape == (60, 125, 3)
    expected = np.asarray(pillow_heif.open_heif(data).to_pillow().reduce(2))
    assert difference(decode(data, 125).pixels, expected) < 2


def test_a_heic_preview_is_used_only_where_allowed_and_large_enough():
    data = saved(scene(256, 192), "HEIF", thumbnails=[128])
    assert decode(data, 160, 100).pixels.shape == (96, 128, 3)
    assert decode(data, 160, 140).pixels.shape == (120, 160, 3)
    assert decode(data, 128).stored_hash != decode(data, 128, previews=False).stored_hash


def test_thumbnails_keep_their_colours_and_carry_no_tags():
    data = to_jpeg(scene()[:, ::-1], 90)
    assert difference(from_jpeg(data), scene()[:, ::-1]) < 3
    assert [name for name, _ in Image.open(io.BytesIO(data)).applist] == ["APP0"]
    with pytest.raises(Unreadable):
        from_jpeg(b"")


def test_every_real_file_looks_the_same_in_the_scan_and_the_export(shared_photos):
    for path in sorted((shared_photos / "formats").glob("*/*")):
        data = path.read_bytes()
        small = decode(data, 384, 320)
        if small.width * small.height > 10**8:
            assert small.pixels.shape == (384, 288, 3)
            continue
        large = decode(data, 2048, 2016, previews=False)
        views = [Image.fromarray(each.pixels).resize((16, 16)) for each in (small, large)]
        limit = 15 if path.suffix == ".dng" else 3  # the camera's rendering against LibRaw's
        assert difference(*map(np.asarray, views)) < limit, path.name
        assert (small.width, small.height) == (large.width, large.height)


def test_a_raw_file_is_turned_alike_from_its_jpeg_and_its_sensor(shared_photos):
    data = (shared_photos / "formats/photoprism/canon_eos_6d.dng").read_bytes()
    tag = b"\x12\x01\x03\0\x01\0\0\0"
    for side in (100, 1224):
        pixels = decode(data.replace(tag + b"\x01", tag + b"\x06"), side).pixels
        assert difference(pixels, turned(decode(data, side).pixels, 6)) == 0
