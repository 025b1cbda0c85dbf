import gc
import os
import sys
from datetime import datetime

import av
import numpy as np
import pytest

from photosorter.errors import Cancelled
from photosorter.photos.read import opened
from photosorter.photos.video.copying import Form, write_copy
from photosorter.photos.video.file import open_video
from tests.filming import PLACE, alike, film, frames, tracks
from tests.photos.drawing import scene

SHOTS = [scene(128, 96, seed) for seed in range(2)]


def copy_of(path, size=None, tick=lambda moment: None, **form):
    target = path.with_name("copy.part")
    with opened(str(path)) as file, open_video(file) as video, open(target, "wb") as out:
        write_copy(video, Form(size or video.stored_size, **form), out, tick)
    return target


def stored(path, kind="video"):
    """The ends of its packets, which are picture or sound whatever came before them."""
    with av.open(str(path)) as file:
        return [bytes(each)[-6:] for each in file.demux(**{kind: 0}) if each.size]


def heard(path):
    with av.open(str(path)) as file:
        sound = [each.to_ndarray()[0] for each in file.decode(audio=0)]
        return np.concatenate(sound), file.streams.audio[0].codec_context.sample_rate


@pytest.mark.parametrize(
    ("name", "codec", "sound", "settings", "passed_on"),
    [
        ("a.mp4", "libx264", "aac", {}, True),
        ("a.mkv", "libx264", "flac", {}, True),
        ("a.m2ts", "libx264", "ac3", {}, True),
        ("a.ts", "libx264", "aac", {}, True),
        ("a.mov", "libx265", "pcm_s16le", {}, False),
        ("a.avi", "mjpeg", "pcm_u8", {"pix_fmt": "yuvj422p"}, False),
        ("a.webm", "libvpx", "libopus", {}, False),
        ("deep.mp4", "libx264", "aac", {"pix_fmt": "yuv444p"}, False),
        ("laced.m2ts", "libx264", "ac3", {"options": {"flags": "+ildct+ilme"}}, False),
    ],
)
def test_any_video_becomes_an_mp4_with_the_same_picture_and_sound(
    tmp_path, name, codec, sound, settings, passed_on
):
    path = film(tmp_path / name, SHOTS, codec, sound, **settings)
    copy = copy_of(path)
    data, shown = copy.read_bytes(), frames(copy)
    assert tracks(copy) == ["h264", "aac"] and data.index(b"moov") < data.index(b"mdat")
    assert len(shown) == 20 and alike(shown[9], SHOTS[0]) and alike(shown[10], SHOTS[1])
    assert (stored(copy) == stored(path)) == passed_on
    samples, rate = heard(copy)
    assert len(samples) / rate == pytest.approx(2, abs=0.08)
    assert np.abs(np.fft.rfft(samples[:rate])).argmax() == 440


@pytest.mark.parametrize("codec", ["libx264", "mpeg4"])
@pytest.mark.parametrize("turn", range(4))
def test_a_copy_is_upright_as_the_owner_turned_it(tmp_path, codec, turn):
    path = film(tmp_path / "a.mov", SHOTS[:1], codec, None, rotation=(-90,))
    assert alike(frames(copy_of(path, turn=turn))[0], np.rot90(SHOTS[0], -1 - turn))


def test_a_copy_is_shrunk_to_even_sides_and_its_sound_is_passed_on(tmp_path):
    path = film(tmp_path / "a.mp4", SHOTS, rotation=(90,))
    copy = copy_of(path, (65, 49))
    assert frames(copy)[0].shape == (64, 48, 3) and stored(copy, "audio") == stored(path, "audio")


def test_slow_motion_is_thinned_to_sixty_frames(tmp_path):
    assert len(frames(copy_of(film(tmp_path / "a.mp4", SHOTS[:1], rate=240)))) == 60


@pytest.mark.parametrize("size", [None, (64, 48)])
def test_a_copy_tells_only_the_date_that_it_is_given(tmp_path, size):
    tags = {"location": PLACE, "make": "SecretCam", "creation_time": "2001-02-03T04:05:06Z"}
    path = film(tmp_path / "a.mov", SHOTS, tags=tags | {"timecode": "01:02:03:04"})
    # A camcorder notes its name and place inside the picture, where the encoder put its own.
    data = path.read_bytes().replace(b"x264 - core", b"MDPM Secret")
    path.write_bytes(data)
    assert b"MDPM" in data and "data" in tracks(path)
    for taken in (None, datetime(2019, 7, 14, 9, 30, 5)):
        copy = copy_of(path, size, taken=taken)
        assert tracks(copy) == ["h264", "aac"]
        assert not any(each in copy.read_bytes() for each in (b"Secret", b"48.85", b"loci"))
        with opened(str(copy)) as file, open_video(file) as video:
            dated = video.description().dated
            assert (dated and dated.time) == taken
            assert taken or "creation_time" not in str(video.stream.metadata)


def test_what_a_trim_only_hid_is_not_in_the_copy(tmp_path):
    whole = film(tmp_path / "whole.mp4", SHOTS, gop_size=250)
    with av.open(str(whole)) as source, av.open(str(tmp_path / "cut.mp4"), "w") as cut:
        streams = [cut.add_stream_from_template(each) for each in source.streams]
        for packet in (each for each in source.demux() if each.size):
            second = round(1 / packet.time_base)
            packet.pts, packet.dts = packet.pts - second, packet.dts - second
            packet.stream = streams[packet.stream_index]
            cut.mux(packet)
    assert len(stored(tmp_path / "cut.mp4")) == 20
    copy = copy_of(tmp_path / "cut.mp4")
    assert len(stored(copy)) == 10 and alike(frames(copy)[0], SHOTS[1])
    assert len(stored(copy, "audio")) < 0.55 * len(stored(whole, "audio"))


def test_recordings_that_were_joined_play_one_after_the_other(tmp_path):
    parts = [film(tmp_path / f"{n}.m2ts", [shot], sound="ac3") for n, shot in enumerate(SHOTS)]
    (tmp_path / "joined.mts").write_bytes(b"".join(each.read_bytes() for each in parts))
    copy = copy_of(tmp_path / "joined.mts")
    shown, (samples, rate) = frames(copy), heard(copy)
    assert len(shown) == 20 and alike(shown[-1], SHOTS[1])
    assert len(samples) / rate == pytest.approx(2, abs=0.15)


@pytest.mark.parametrize("size", [None, (64, 48)])
def test_a_copy_stops_at_whichever_tick_asks(tmp_path, size, capfd):
    path, ticks = film(tmp_path / "a.mp4", SHOTS), []
    copy_of(path, size, ticks.append)
    assert ticks == sorted(ticks) and ticks[-1] > 1.5
    for last in (1, len(ticks) // 2, len(ticks)):  # the last is while the index is moved
        seen = []

        def tick(moment, seen=seen, last=last):
            seen.append(moment)
            if len(seen) >= last:
                raise Cancelled

        with pytest.raises(Cancelled):
            copy_of(path, size, tick)
        assert len(seen) == last
    gc.collect()
    assert capfd.readouterr().err == ""


def test_a_wild_time_stamp_does_not_become_hours_of_silence(tmp_path):
    data = bytearray(film(tmp_path / "a.m2ts", SHOTS, sound="ac3").read_bytes())
    data[data.index(b"\0\0\1\xfd") + 10] ^= 0x20  # in the sound's first time stamp
    (tmp_path / "a.m2ts").write_bytes(data)
    samples, rate = heard(copy_of(tmp_path / "a.m2ts"))
    assert len(samples) / rate < 3


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' names are always text")
def test_a_folder_whose_name_is_not_text_does_no_harm(tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    film(tmp_path / "in/a.mp4", SHOTS).parent.rename(folder)
    assert tracks(copy_of(folder / "a.mp4").rename(tmp_path / "b.mp4")) == ["h264", "aac"]
