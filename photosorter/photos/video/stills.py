"""Single frames of a video as pictures: a few spread over its length, or the one at a moment."""

import math
from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

import av
import numpy as np

from photosorter.photos.pixels import Pixels
from photosorter.photos.video.file import Video, no_frames
from photosorter.photos.video.filters import RGB, Filters

# Each costs about as much as a camera's photo. One a second, then this many for a minute, and
# slowly more.
_FOR_A_MINUTE, _MOST, _LEAST = 8, 16, 3
# Where key frames are too few, the frames between them are decoded too, up to this many pixels
# in all. It is 100 frames of 1080p, or 20 seconds of what a chat program sends.
_BETWEEN_PIXELS = 220_000_000
_FARTHEST = 900  # packets from one key frame to the next: half a minute


class Still(NamedTuple):
    moment: float  # seconds from the start
    pixels: Pixels  # upright sRGB


def spread(video: Video, duration: float, side: int) -> list[Still]:
    """At least one, in order. The same file always gives the same ones."""
    slowly = round(_FOR_A_MINUTE * max(duration / 60, 1) ** 0.25)
    wanted = min(max(math.ceil(duration), _LEAST if duration > 1 else 1), slowly, _MOST)
    moments = [duration * (number + 0.5) / wanted for number in range(wanted)]
    convert, found = _Converter(video, side), {}
    for moment in moments:
        video.seek(moment)
        if packet := _next_key(video):
            at = video.moment_of(packet.pts)
            if at not in found and (frames := video.decode(packet) + video.decode(None)):
                found[at] = convert(frames[0])
    if len(found) < 0.6 * wanted:
        codec, step = video.codec, duration / wanted
        missed = [each for each in moments if all(abs(each - at) > step / 2 for at in found)]
        frames_left = _BETWEEN_PIXELS // (codec.width * codec.height)
        for at, frame in _between_keys(video, missed or moments, frames_left):
            found[at] = convert(frame)
    if not found:
        raise no_frames()
    return [Still(max(at, 0), found[at]) for at in sorted(found)]


def still_at(video: Video, moment: float, side: int) -> Pixels:
    """The frame that shows then, or the nearest that there is."""
    last = None
    # A file without an index is entered near the moment, and its next key frame may be later.
    for start in (moment, moment - 3, 0):
        video.seek(max(start, 0))
        for frame in islice(video.frames(), _FARTHEST):
            if video.moment_of(frame.pts) > moment + 1e-3:
                break
            last = frame
            if video.moment_of(frame.pts) > moment - 1e-3:
                break
        if last:
            return _Converter(video, side)(last)
    video.seek(0)
    if not (first := next(video.frames(), None)):
        raise no_frames()
    return _Converter(video, side)(first)


def _next_key(video: Video) -> "av.Packet[av.VideoStream] | None":
    """One that is shown: trimming may leave the key frame before the cut in the file."""
    packets = islice(video.packets(), _FARTHEST)
    return next((each for each in packets if each.is_keyframe and not each.is_discard), None)


def _between_keys(
    video: Video, moments: list[float], frames_left: int
) -> Iterator[tuple[float, av.VideoFrame]]:
    """The first frame from each moment on, in one pass that leaves out what nothing builds on."""
    video.seek(moments[0])
    video.codec.skip_frame = "NONREF"
    try:
        for number, frame in enumerate(islice(video.frames(), frames_left), 1):
            at = video.moment_of(frame.pts)
            if at >= moments[0] or number == frames_left:
                yield at, frame
                if not (moments := [each for each in moments if each > at]):
                    return
    finally:
        video.codec.skip_frame = "DEFAULT"


class _Converter:
    def __init__(self, video: Video, side: int) -> None:
        width, height = video.stored_size
        scale = min(1, side / max(width, height))
        size = max(round(width * scale), 1), max(round(height * scale), 1)
        self._filters, self._stamps = Filters(video, size, RGB), count()

    def __call__(self, frame: av.VideoFrame) -> Pixels:
        frame.pts = next(self._stamps)
        (converted,) = self._filters.through(frame)
        return np.array(converted.to_ndarray(), np.uint8, order="C")
