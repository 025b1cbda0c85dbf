import os
import sys
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from photosorter.photos.read import Unreadable, digest, digest_file, opened
from photosorter.photos.video.file import open_video
from photosorter.photos.video.stills import spread, still_at
from tests.filming import alike, film
from tests.photos.drawing import scene

SHOTS = [scene(128, 96, seed) for seed in range(4)]


def stills(path, side=384):
    with opened(str(path)) as file, open_video(file) as video:
        return spread(video, video.duration(), side)


@pytest.mark.parametrize(
    ("name", "codec", "sound", "settings"),
    [
        ("a.mp4", "libx264", "aac", {}),
        ("one key frame.mp4", "libx264", None, {"gop_size": 250}),
        ("a.mov", "libx265", "pcm_s16le", {}),
        ("a.3gp", "mpeg4", "aac", {"bit_rate": 500_000, "options": {"sc_threshold": "999999999"}}),
        ("a.avi", "mjpeg", "pcm_s16le", {"pix_fmt": "yuvj420p"}),
        ("a.mkv", "libx264", "flac", {}),
        ("no length.webm", "libvpx", "libopus", {"muxing": {"live": "1"}}),
        ("a.m2ts", "libx264", "ac3", {}),
        ("a.mpg", "mpeg2video", "mp2", {"rate": 25, "gop_size": 10}),
        ("a.wmv", "wmv2", None, {}),
    ],
)
def test_stills_reach_the_end_of_every_kind_of_video(tmp_path, name, codec, sound, settings):
    path = film(tmp_path / name, SHOTS, codec, sound, **settings)
    with opened(str(path)) as file, open_video(file) as video:
        assert video.duration() == pytest.approx(4, abs=0.25)
        found = spread(video, 4, 384)
        assert len(found) >= 3 and found[-1].moment >= 2.95
        for moment, pixels in found:
            assert alike(pixels, SHOTS[int(moment + 0.01)])
            assert np.array_equal(still_at(video, moment, 384), pixels)


def test_a_long_video_gives_only_a_few_more_stills(tmp_path):
    path = film(tmp_path / "a.mp4", [scene(32, 32)] * 600, sound=None, rate=1)
    moments = [each.moment for each in stills(path)]
    assert 8 < len(moments) <= 16 and moments[0] < 30 and moments[-1] > 570


@pytest.mark.parametrize("degrees", [90, 180, -90])
@pytest.mark.parametrize("mirrored", [False, True])
def test_stills_are_upright(tmp_path, degrees, mirrored):
    path = film(tmp_path / "a.mp4", SHOTS[:1], sound=None, rotation=(degrees, mirrored))
    turned = np.rot90(SHOTS[0], degrees // 90)
    assert alike(stills(path)[0].pixels, turned[:, ::-1] if mirrored else turned)


def test_stills_are_shrunk_and_have_square_pixels(tmp_path):
    path = film(tmp_path / "a.mp4", SHOTS[:1], sound=None, sample_aspect_ratio=2)
    assert stills(path, 64)[0].pixels.shape == (24, 64, 3)


@pytest.mark.parametrize(("transfer", "white", "peak"), [(18, 0.75, 1.0), (16, 0.58, 0.75)])
def test_hdr_keeps_its_colour_and_its_highlights(tmp_path, transfer, white, peak):
    skin = np.array([0.92, 0.8, 0.7]) * white
    bars = np.array([[0] * 3, skin, [white] * 3, [(white + peak) / 2] * 3, [peak] * 3])
    shot = np.repeat(np.tile(bars * 65535, (64, 1, 1)), 32, axis=1).astype(np.uint16)
    colours = {"color_trc": transfer, "color_primaries": 9, "colorspace": 9}
    path = film(tmp_path / "a.mp4", [shot], "libx265", None, pix_fmt="yuv420p10le", **colours)
    black, shown, *greys = stills(path)[0].pixels[32, 16::32].astype(int)
    assert black.max() < 5 and shown[0] - shown[2] > 1.3 * 255 * (skin[0] - skin[2])
    assert 180 < greys[0][1] < greys[1][1] - 20 < greys[2][1] - 40 and greys[2].min() > 248


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({}, None),
        (
            {"creation_time": "2019-07-14T09:30:05Z"},
            datetime(2019, 7, 14, 9, 30, 5, tzinfo=UTC).astimezone().replace(tzinfo=None),
        ),
        (
            {
                "creation_time": "2021-01-01T00:00:00Z",
                "com.apple.quicktime.creationdate": "2019-07-14T23:30:05-0700",
            },
            datetime(2019, 7, 14, 23, 30, 5),
        ),
    ],
)
def test_the_date_is_by_the_local_clock(tmp_path, tags, expected):
    muxing = {"movflags": "use_metadata_tags"}
    path = film(tmp_path / "a.mov", SHOTS[:1], sound=None, tags=tags, muxing=muxing)
    with opened(str(path)) as file, open_video(file) as video:
        dated = video.description().dated
    assert (dated and dated.time) == expected


@pytest.mark.parametrize(
    "text",
    [
        "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{}\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile '{}'\n",
    ],
)
def test_a_playlist_is_not_followed(tmp_path, text):
    real = film(tmp_path / "real.ts", SHOTS[:1])
    (tmp_path / "list.mp4").write_text(text.format(real.name))
    with pytest.raises(Unreadable, match="not a video in a known format"):
        stills(tmp_path / "list.mp4")


@pytest.fixture(scope="module")
def sound_files(tmp_path_factory):
    folder, muxing = tmp_path_factory.mktemp("films"), {"movflags": "faststart"}
    paths = [film(folder / "a.mp4", SHOTS[:2], muxing=muxing)]
    paths += [film(folder / name, SHOTS[:2]) for name in ("a.mkv", "a.avi", "a.m2ts")]
    return [path.read_bytes() for path in paths]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=80)
@given(st.integers(0, 3), st.floats(0, 1), st.integers(0, 99), st.booleans())
def test_damage_gives_stills_or_a_reason(tmp_path, sound_files, which, where, seed, cut):
    data, random = np.frombuffer(sound_files[which], np.uint8).copy(), np.random.default_rng(seed)
    end = max(int(where * len(data)), 1)
    data[random.integers(0, end, 12)] = random.integers(0, 256, 12)
    (tmp_path / "a.mp4").write_bytes(data[: end if cut else None])
    with suppress(Unreadable):
        assert stills(tmp_path / "a.mp4")[0].pixels.size


def test_a_huge_video_is_known_by_its_size_and_parts(tmp_path):
    path = film(tmp_path / "a.mp4", SHOTS[:1])
    seen = [digest_file(str(path))]
    assert seen[0] == digest(path.read_bytes())
    for size in (600_000_000, 600_000_001):  # past the limit for photos
        os.truncate(path, size)
        seen.append(digest_file(str(path)))
    for place in (3_000_000, size - 3_000_000):
        with open(path, "r+b") as file:
            file.seek(place)
            file.write(b"!")
        seen.append(digest_file(str(path)))
    assert len(set(seen)) == 5 and digest_file(str(path)) == seen[-1]
    assert alike(stills(path)[0].pixels, SHOTS[0])


def test_a_tag_in_an_old_encoding_does_no_harm(tmp_path):
    path = film(tmp_path / "a.avi", SHOTS[:1], "mpeg4", None, tags={"title": "Cafe"})
    path.write_bytes(path.read_bytes().replace(b"Cafe", b"Caf\xe9"))
    assert alike(stills(path)[0].pixels, SHOTS[0])


def test_reading_leaves_the_interpreter_sound(tmp_path):
    """A release of PyAV gave up references to None that it did not hold, until Python aborted."""
    path = film(tmp_path / "a.mp4", SHOTS)
    before = sys.getrefcount(None)
    for _ in range(20):
        stills(path)
    assert sys.getrefcount(None) > before - 500
