"""Tiny videos for the tests to read."""

from fractions import Fraction

import av
import numpy as np

RATE = 10
PLACE = "+48.8577+002.2950/"


def film(
    path,
    shots,
    codec="libx264",
    sound="aac",
    *,
    rate=RATE,
    tags=None,
    rotation=None,
    container=None,
    muxing=None,
    **settings,
):
    """A second of each picture, with a key frame at its start unless `gop_size` says otherwise."""
    shots = [np.asarray(each) for each in shots]
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w", container, muxing or {}) as file:
        file.metadata.update(tags or {})
        video = file.add_stream(codec, rate)
        video.codec_context.height, video.codec_context.width = shots[0].shape[:2]
        video.codec_context.options = {
            "libx264": {"preset": "veryfast", "sc_threshold": "0"},
            "libx265": {"preset": "ultrafast", "x265-params": "log-level=none:pools=none"},
            "libvpx": {"deadline": "realtime"},
        }.get(codec, {}) | settings.pop("options", {})
        usual = {"pix_fmt": "yuv420p", "gop_size": rate, "thread_count": 1, "colorspace": 6}
        for name, value in (usual | settings).items():
            setattr(video.codec_context, name, value)
        if rotation:
            video.set_display_rotation(*rotation)
        audio = sound and file.add_stream(sound, 48_000, layout="mono")
        for second, shot in enumerate(shots):
            frame = av.VideoFrame.from_ndarray(shot, "rgb48le" if shot.itemsize == 2 else "rgb24")
            matrix = "BT2020" if video.codec_context.colorspace == 9 else "ITU601"
            full = "JPEG" if "j" in video.codec_context.pix_fmt else "MPEG"
            frame = frame.reformat(
                format=video.codec_context.pix_fmt,
                dst_colorspace=matrix,
                dst_color_range=full,
                threads=1,
            )
            for number in range(second * rate, (second + 1) * rate):
                frame.pts, frame.time_base = number, Fraction(1, rate)
                file.mux(video.encode(frame))
            if audio:
                file.mux(audio.encode(_tone(second)))
        file.mux(video.encode())
        if audio:
            file.mux(audio.encode())
    return path


def _tone(second):
    wave = 0.3 * np.sin(np.arange(48_000) * 2 * np.pi * 440 / 48_000, dtype=np.float32)
    frame = av.AudioFrame.from_ndarray(wave[None], "fltp", "mono")
    frame.sample_rate, frame.pts, frame.time_base = 48_000, second * 48_000, Fraction(1, 48_000)
    return frame


def frames(path):
    """Every frame as a player would show it, by FFmpeg's own word on its rotation."""
    with av.open(str(path)) as file:
        return [
            np.rot90(each.to_ndarray(format="rgb24", threads=1), each.rotation // 90)
            for each in file.decode(video=0)
        ]


def tracks(path):
    with av.open(str(path)) as file:
        return [
            each.codec_context.name if each.codec_context else each.type for each in file.streams
        ]


def alike(first, second, within=6):
    first, second = np.asarray(first, float), np.asarray(second, float)
    return first.shape == second.shape and np.abs(first - second).mean() < within
