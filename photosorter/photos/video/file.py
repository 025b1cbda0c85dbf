"""An open video: its picture and sound, its length and date, and how it is to be shown."""

import errno
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from io import FileIO
from itertools import chain
from typing import TYPE_CHECKING, Any, cast

import av
from av.sidedata.sidedata import Type
from av.stream import Discard, Disposition

from photosorter.message import Message
from photosorter.photos.kinds import HEAD_BYTES, container_of
from photosorter.photos.metadata.description import DateSource, Description, dated
from photosorter.photos.metadata.times import unix_time, written_time
from photosorter.photos.read import NO_MEMORY, Unreadable, damaged

if TYPE_CHECKING:
    from av.container import InputContainer

MAX_PIXELS = 8192 * 4608  # of a frame: room for 8K
_BUFFER = 256 << 10  # a key frame in a read or two, which matters on a network drive
_LOCAL_TIME = "com.apple.quicktime.creationdate"
# EXIF's orientations, by the signs of the first two rows of a display matrix.
_ORIENTATIONS = {
    (-1, 0, 0, 1): 2,
    (-1, 0, 0, -1): 3,
    (1, 0, 0, -1): 4,
    (0, 1, 1, 0): 5,
    (0, 1, -1, 0): 6,
    (0, -1, -1, 0): 7,
    (0, -1, 1, 0): 8,
}
_TURNED_CLOCKWISE = {1: 6, 6: 3, 3: 8, 8: 1, 2: 7, 7: 4, 4: 5, 5: 2}


def no_frames() -> Unreadable:
    return damaged("video")


@contextmanager
def open_video(file: FileIO) -> Iterator["Video"]:
    """What goes wrong with the video inside this becomes `Unreadable`.

    FFmpeg is handed the open file and told which container it is, with no protocol allowed, so it
    can follow no playlist, and no reference to another file or address.
    """
    file.seek(0)
    if not (kind := container_of(file.read(HEAD_BYTES))):
        raise Unreadable(Message.tr("not a video in a known format"))
    file.seek(0)
    options = {"protocol_whitelist": "none", "max_pixels": str(MAX_PIXELS)}
    try:
        with av.open(
            _Source(file), "r", kind, options, metadata_errors="replace", buffer_size=_BUFFER
        ) as container:
            yield Video(container, file)
    except MemoryError as error:
        raise Unreadable(NO_MEMORY, passing=True) from error
    except (av.FFmpegError, ValueError, LookupError, ArithmeticError) as error:
        raise no_frames() from error


class _Source:
    def __init__(self, file: FileIO) -> None:
        self._file, self.read, self.tell = file, file.read, file.tell

    def seek(self, offset: int, whence: int) -> int:
        """A damaged index may point anywhere. That is FFmpeg's to handle, and no drive's fault."""
        try:
            return self._file.seek(offset, whence)
        except OSError as error:
            if error.errno != errno.EINVAL:
                raise
            return -errno.EINVAL


class Video:
    def __init__(self, container: "InputContainer", file: FileIO) -> None:
        self.container, self.file = container, file
        moving = [
            s for s in container.streams.video if Disposition.attached_pic not in s.disposition
        ]
        if not moving:
            sound = bool(container.streams.audio)
            raise Unreadable(Message.tr("holds only sound")) if sound else no_frames()
        self.stream = stream = max(moving, key=lambda s: Disposition.default in s.disposition)
        if stream.codec_context is None or not stream.codec_context.width or not stream.time_base:
            raise no_frames()
        if stream.codec_context.width * stream.codec_context.height > MAX_PIXELS:
            raise Unreadable(Message.tr("larger than the limit of 8K for a video"))
        stream.codec_context.thread_count = 1
        self.clock = stream.time_base
        self.start = float((stream.start_time or 0) * self.clock)
        """The first frame's time stamp, in seconds. Moments count from it."""
        self.codec = stream.codec_context
        # Only frames tell how they are turned, and only in these containers.
        self._oriented = not container.format.name.startswith(("mov", "matroska"))
        self._matrix: tuple[int, ...] = (1, 0, 0, 0, 1)

    @property
    def sound(self) -> av.AudioStream | None:
        """The main track that can be decoded. An iPhone's spatial one, beside it, cannot."""
        usable = [
            each
            for each in self.container.streams.audio
            if each.codec_context and each.codec_context.channels
        ]
        return max(usable, key=lambda s: Disposition.default in s.disposition, default=None)

    @contextmanager
    def afresh(self, threads: int) -> Iterator["Video"]:
        """The same video from its very first packet, to be decoded whole. It ends this one."""
        self.orientation()
        with open_video(self.file) as video:
            video._oriented, video._matrix = True, self._matrix
            video.codec.thread_count, video.codec.thread_type = threads, "AUTO"
            yield video

    def duration(self) -> float:
        """In seconds, and more than 0. A file that does not say is read to its end."""
        stream, whole = self.stream, self.container.duration
        if stream.duration and stream.duration > 0:
            return float(stream.duration * self.clock)
        if whole and whole > 0:
            return whole / av.time_base
        last = max((each.pts or 0 for each in self.packets()), default=0)
        self.seek(0)
        return max(float(last * self.clock) - self.start, 0.01)

    def description(self) -> Description:
        tags = {name.lower(): value for name, value in self.container.metadata.items()}
        written = tags.get("creation_time", "")
        # AVI has only the camera's clock. The others have UTC, and Apple adds the local time.
        if self.container.format.name == "avi":
            times = [written_time(written)]
        else:
            times = [written_time(tags.get(_LOCAL_TIME)), _from_utc(written_time(written))]
        return Description(dated(DateSource.XMP, times))

    def orientation(self, turn: int = 0) -> int:
        """As in EXIF, with `turn` more quarter turns clockwise."""
        if not self._oriented:
            next(self.frames(), None)
            self.seek(0)
        a, b, _, c, d = self._matrix
        nearest = (a, 0, 0, d) if abs(a) >= abs(b) else (0, b, c, 0)
        signs = cast(tuple[int, int, int, int], tuple((n > 0) - (n < 0) for n in nearest))
        found = _ORIENTATIONS.get(signs, 1)
        for _ in range(turn):
            found = _TURNED_CLOCKWISE[found]
        return found

    def display_matrix(self, turn: int) -> list[int]:
        """`orientation`, as an MP4 states it."""
        wanted = self.orientation(turn)
        for signs, orientation in _ORIENTATIONS.items():
            if orientation == wanted:
                a, b, c, d = (sign << 16 for sign in signs)
                width, height = self.codec.width, self.codec.height
                x, y = (-min(p * width, 0) - min(q * height, 0) for p, q in ((a, c), (b, d)))
                return [a, b, 0, c, d, 0, x, y, 1 << 30]
        return [1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30]

    @property
    def stored_size(self) -> tuple[int, int]:
        """Width and height in square pixels, before `orientation`."""
        stretch = float(self.stream.sample_aspect_ratio or 1)
        stretch = stretch if 0.25 <= stretch <= 4 else 1
        width, height = self.codec.width, self.codec.height
        return max(round(width * stretch), 1), max(height, 1)

    @property
    def size(self) -> tuple[int, int]:
        """As it is shown."""
        return self.stored_size[::-1] if self.orientation() >= 5 else self.stored_size

    def moment_of(self, stamp: int | None) -> float:
        return 0.0 if stamp is None else float(stamp * self.clock) - self.start

    def seek(self, moment: float) -> None:
        """To the key frame before it, or in a file without an index, to somewhere near."""
        stamp = round((moment + self.start) / float(self.clock))
        with suppress(av.FFmpegError):  # then reading goes on from where it was
            self.container.seek(stamp, stream=self.stream)
        self.codec.flush_buffers()

    def packets(self, *also: av.AudioStream) -> "Iterator[av.Packet[Any]]":
        """From here on, as far as the file is sound. Other tracks' are not even fetched."""
        wanted = [self.stream.index, *(each.index for each in also)]
        for stream in self.container.streams:
            stream.discard = Discard.default if stream.index in wanted else Discard.all
        with suppress(av.InvalidDataError, av.EOFError):
            yield from (each for each in self.container.demux(*wanted) if each.size)

    def frames(self) -> Iterator[av.VideoFrame]:
        for packet in chain(self.packets(), [None]):
            yield from self.decode(packet)

    def decode(self, packet: "av.Packet[av.VideoStream] | None") -> list[av.VideoFrame]:
        """None asks for the frames that are held back. A damaged packet gives none."""
        try:
            frames = self.codec.decode(packet)
        except MemoryError:
            raise
        except av.FFmpegError:
            return []
        if frames and not self._oriented:
            self._oriented = True
            if matrix := frames[0].side_data.get(Type.DISPLAYMATRIX):
                self._matrix = struct.unpack_from("=5i", bytes(matrix))
        for frame in frames:
            frame.pts, frame.time_base = frame.best_effort_timestamp, self.clock
        return frames


def _from_utc(time: datetime | None) -> datetime | None:
    return unix_time(time.replace(tzinfo=UTC).timestamp()) if time else None
