"""A video as an MP4 that plays anywhere, with its picture and sound and nothing else."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from fractions import Fraction
from types import SimpleNamespace
from typing import Any, BinaryIO

import av
from av.container import OutputContainer
from av.filter import Graph

from photosorter.photos.read import Unreadable
from photosorter.photos.video.file import Video, no_frames, open_video
from photosorter.photos.video.filters import BT709, YUV, Filters, ready, space_of

# Slower presets give smaller files, and keep the owner waiting far longer.
PRESET, QUALITY, SOUND_BITS = "veryfast", 23, 64_000  # the bits are a second, for each channel
_CLOCK = Fraction(1, 90_000)
_MOST_RATE = 61  # frames a second: slow motion has more than many players take
_PROGRESSIVE = (0, 1)  # FFmpeg's field orders: not stated, and none
_LIMITED_RANGE = 1
# H.264's pictures and parameters. Its other units are where camcorders note their place and name.
_PICTURE_UNITS = "filter_units=pass_types=1-5|7-9"
_PRIMING = 4  # packets of sound that an encoder may put before the start, never to be heard
_JUMP_BACK, _JUMP_ON = 0.5, 10  # seconds

Packets = Iterator["av.Packet[Any]"]


@dataclass(frozen=True)
class Form:
    size: tuple[int, int]
    """The most that its width and height may be, before any turn: see `Video.stored_size`."""
    turn: int = 0  # further quarter turns, clockwise
    taken: datetime | None = None  # by the local clock
    threads: int = 1


def plays_anywhere(video: Video) -> bool:
    """Whether its picture can be passed on as it is stored, size apart."""
    codec, stream = video.codec, video.stream
    return (
        (codec.name, codec.pix_fmt) == ("h264", YUV)
        and video.container.format.name != "avi"  # which does not say when each frame is shown
        and codec.field_order in _PROGRESSIVE
        and space_of(video).is_plain
        and video.stored_size == (codec.width, codec.height)
        and float(stream.average_rate or 0) <= _MOST_RATE
        and not _hidden(stream)
    )


def write_copy(video: Video, form: Form, file: BinaryIO, tick: Callable[[float], None]) -> None:
    """`video` is unread. `file` is empty, and has a path as its name.

    `tick` is told each moment, and may raise.
    """
    try:
        # Only a turn or an encoder needs a frame first, to know which way up it is.
        unturned = _fits(video, form) and not form.turn
        with nullcontext(video) if unturned else video.afresh(form.threads) as source:
            _write(source, form, file, tick, passing_on=True)
    except (Unreadable, av.FFmpegError) as error:
        if isinstance(error, Unreadable) and error.passing:
            raise
        # There may be packets that an MP4 cannot hold as they are.
        file.seek(0)
        file.truncate()
        with open_video(video.file) as again, again.afresh(form.threads) as source:
            _write(source, form, file, tick, passing_on=False)


def _fits(video: Video, form: Form) -> bool:
    return plays_anywhere(video) and max(video.stored_size) <= max(form.size)


def _is_plain(video: Video, sound: av.AudioStream) -> bool:
    return (
        (sound.codec_context.name, sound.codec_context.profile) == ("aac", "LC")
        and sound.codec_context.channels <= 2
        and video.container.format.name != "avi"
        and _hidden(sound) <= _PRIMING
    )


def _hidden(stream: av.stream.Stream) -> int:
    """How many packets a trim cut off, but left in the file. They must not travel with a copy."""
    return sum(entry.is_discard for entry in stream.index_entries)


def _write(
    video: Video, form: Form, file: BinaryIO, tick: Callable[[float], None], *, passing_on: bool
) -> None:
    whole, moment = False, 0.0

    def reopen(url: str, flags: int, options: dict[str, str]) -> "_Ticking | None":
        """Moving the index to the front reads the file again, which a failed one is spared."""
        file.flush()
        return _Ticking(open(file.name, "rb"), lambda: tick(moment)) if whole else None

    muxing = {"movflags": "faststart", "flush_packets": "0"}
    # PyAV would take the file's name for UTF-8, which a path need not be.
    unnamed = SimpleNamespace(write=file.write, seek=file.seek, tell=file.tell)
    output = av.open(unnamed, "w", "mp4", muxing, buffer_size=1 << 20, io_open=reopen)
    try:
        if form.taken and form.taken.year > 1970:
            utc = form.taken.astimezone(UTC)
            output.metadata["creation_time"] = f"{utc:%Y-%m-%dT%H:%M:%S}Z"
        as_it_is = passing_on and _fits(video, form)
        picture = (_PassedOn if as_it_is else _EncodedPicture)(video, video.stream, output, form)
        tracks: dict[int, _PassedOn | _EncodedPicture | _EncodedSound]
        tracks = {video.stream.index: picture}
        if sound := video.sound:
            kind = _PassedOn if passing_on and _is_plain(video, sound) else _EncodedSound
            tracks[sound.index] = kind(video, sound, output, form)
        for packet in _without_jumps(video, video.packets(*([sound] if sound else []))):
            if packet.stream_index == video.stream.index:
                moment = max(moment, video.moment_of(packet.dts))
            tick(moment)
            output.mux(list(tracks[packet.stream_index].take(packet)))
        for track in tracks.values():
            output.mux(list(track.take(None)))
        if picture.last is None:
            raise no_frames()
        whole = True
    finally:
        with suppress(*(() if whole else (Exception,))):
            output.close()


def _without_jumps(video: Video, packets: Packets) -> Packets:
    """Where recordings were joined, or a time is damaged, a track's clock goes on as it was."""
    shifts: dict[int, int] = {}
    due: dict[int, int] = {}
    picture = video.stream.index
    may_pause = not video.container.format.name.startswith("mpeg")  # as a screen recording does
    for packet in packets:
        track = packet.stream_index
        if track != picture:
            packet.pts = packet.dts = packet.pts if packet.dts is None else packet.dts
        if packet.dts is not None:
            second = packet.time_base.denominator // packet.time_base.numerator or 1
            if track not in due and track != picture:  # its start lies beside the picture's
                now = round((video.start + video.moment_of(due.get(picture))) * second)
                due[track] = now if packet.dts - now > _JUMP_ON * second else packet.dts
            jump = packet.dts + shifts.setdefault(track, 0) - due.get(track, packet.dts)
            paused = may_pause and track == picture
            if jump < -_JUMP_BACK * second or (jump > _JUMP_ON * second and not paused):
                shifts[track] -= jump
            packet.dts += shifts[track]
            due[track] = packet.dts + min(packet.duration or 1, second)
        if packet.pts is not None:
            packet.pts += shifts.get(track, 0)
        yield packet


class _Ticking:
    def __init__(self, file: BinaryIO, tick: Callable[[], None]) -> None:
        self._file, self._tick = file, tick
        self.seek, self.tell, self.close = file.seek, file.tell, file.close

    def read(self, size: int) -> bytes:
        self._tick()
        return self._file.read(size)


class _PassedOn:
    """A track whose packets need no encoding. As in the others, None ends it."""

    def __init__(self, video: Video, stream: Any, output: OutputContainer, form: Form) -> None:
        self._stream = output.add_stream_from_template(stream)
        self._start = round(video.start / stream.time_base)
        self._filter = av.BitStreamFilterContext("null", stream)
        self.last: int | None = None
        if stream.type == "video":
            self._filter = av.BitStreamFilterContext(_PICTURE_UNITS, stream, self._stream)
            self._stream.codec_context.codec_tag = "avc1"
            if form.turn:
                self._stream.set_display_matrix(video.display_matrix(form.turn))

    def take(self, packet: "av.Packet[Any] | None") -> Packets:
        for each in self._filter.filter(packet):
            if each.pts is not None and (each.is_keyframe or self.last is not None):
                each.pts -= self._start
                each.dts = None if each.dts is None else each.dts - self._start
                each.stream, self.last = self._stream, each.pts
                yield each


class _EncodedPicture:
    def __init__(
        self, video: Video, stream: av.VideoStream, output: OutputContainer, form: Form
    ) -> None:
        self._video = video
        self.last: int | None = None
        rate = stream.average_rate or stream.guessed_rate or 30
        self._least_step = round(0.014 / _CLOCK) if rate > _MOST_RATE else 1
        self._usual_step = round(1 / float(rate) / _CLOCK)
        width, height = (max(side // 2 * 2, 2) for side in form.size)
        self._filters = Filters(video, (width, height), YUV, form.turn, form.threads)
        self._stream = output.add_stream("libx264", min(rate, 60))
        codec = self._stream.codec_context
        sideways = video.orientation(form.turn) >= 5
        codec.width, codec.height = (height, width) if sideways else (width, height)
        codec.pix_fmt, codec.time_base, self._stream.time_base = YUV, _CLOCK, _CLOCK
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        codec.color_range = _LIMITED_RANGE
        codec.thread_count, codec.thread_type = form.threads, "FRAME"
        # Nothing that came with a frame, such as a caption or a camera's note, is encoded with it.
        codec.options = {"preset": PRESET, "crf": str(QUALITY), "a53cc": "0", "udu_sei": "0"}

    def take(self, packet: "av.Packet[Any] | None") -> Packets:
        for frame in self._video.decode(packet):
            stamp = round(self._video.moment_of(frame.pts) / _CLOCK)
            if self.last is None:
                stamp = max(stamp, 0)
            elif frame.pts is None or stamp <= self.last:
                stamp = self.last + self._usual_step
            elif stamp < self.last + self._least_step:
                continue
            lasts = round(frame.duration * self._video.clock / _CLOCK) or self._usual_step
            frame.pts, frame.time_base, frame.duration, self.last = stamp, _CLOCK, lasts, stamp
            yield from self._encode(frame)
        if packet is None:
            yield from self._encode(None)
            yield from self._stream.encode(None)

    def _encode(self, frame: av.VideoFrame | None) -> Packets:
        for each in self._filters.through(frame):
            each.pict_type = av.video.frame.PictureType.NONE  # the encoder chooses its key frames
            yield from self._stream.encode(each)


class _EncodedSound:
    def __init__(
        self, video: Video, stream: av.AudioStream, output: OutputContainer, form: Form
    ) -> None:
        self._source, self._clock = stream, stream.time_base or _CLOCK
        self._start = round(video.start / self._clock)
        self._rate = 44_100 if stream.codec_context.sample_rate == 44_100 else 48_000
        self._layout = "mono" if stream.codec_context.channels == 1 else "stereo"
        self._stream = output.add_stream("aac", self._rate, layout=self._layout)
        self._stream.codec_context.bit_rate = SOUND_BITS * min(stream.codec_context.channels, 2)
        self._graph: Graph | None = None
        self._built_for: object = None
        self._samples = 0

    def take(self, packet: "av.Packet[Any] | None") -> Packets:
        frames = []
        with suppress(av.FFmpegError):  # a damaged packet becomes silence
            frames = self._source.codec_context.decode(packet)
        for frame in frames:
            kind = frame.format.name, frame.layout.name, frame.sample_rate
            if self._graph is None or kind != self._built_for:
                yield from self._through(None)
                self._graph, self._built_for = self._build(frame), kind
            if frame.pts is not None:
                frame.pts -= self._start
            yield from self._through(frame)
        if packet is None:
            yield from self._through(None)
            yield from self._stream.encode(None)

    def _build(self, frame: av.AudioFrame) -> Graph:
        """It fills gaps and cuts overlaps, so that the sound keeps time with the picture."""
        graph, first = Graph(), self._samples * frame.sample_rate // self._rate
        graph.threads = 1
        graph.link_nodes(
            graph.add_abuffer(
                None, frame.sample_rate, frame.format.name, frame.layout.name, time_base=self._clock
            ),
            graph.add("aresample", f"{self._rate}:async=1:first_pts={first}"),
            graph.add("aformat", f"sample_fmts=fltp:channel_layouts={self._layout}"),
            graph.add("abuffersink"),
        ).configure()
        return graph

    def _through(self, frame: av.AudioFrame | None) -> Packets:
        if self._graph:
            self._graph.push(frame)
            for each in ready(self._graph):
                each.pts, each.time_base = self._samples, Fraction(1, self._rate)
                self._samples += each.samples
                yield from self._stream.encode(each)
