"""A video's copy. Unlike a photo's, it is written as it is made, and uses every core itself."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import FileIO
from typing import Any, BinaryIO, cast

from photosorter.photos.read import Unreadable, digest_open, opened
from photosorter.share.formats.render import CHANGED
from photosorter.share.options import Item, Options

_FULL_HD = 1920
_CHUNK = 4 << 20
# Typical of handheld film at the encoder's quality. A camera that stands still takes a third.
_BYTES_A_PIXEL, _SOUND_BYTES = 0.35, 16_000  # each a second


def size_of(size: tuple[int, int], options: Options) -> tuple[int, int]:
    """Within 1080p at the usual size for photos, and within a 16:9 frame of any other."""
    if not options.size:
        return size
    long = _FULL_HD if _FULL_HD < options.size <= (Options.size or 0) else options.size
    scale = min(1, long / max(*size, 1), long * 9 / 16 / max(min(size), 1))
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def estimate(item: Item, options: Options) -> int:
    """Roughly how many bytes `write` gives, without opening the video."""
    width, height = size_of((item.width, item.height), options)
    if options.originals or (item.plays_anywhere and (width, height) == (item.width, item.height)):
        return item.bytes
    encoded = item.duration * (width * height * _BYTES_A_PIXEL + _SOUND_BYTES)
    return round(min(encoded, 2 * item.bytes))


def write(
    item: Item, options: Options, file: BinaryIO, threads: int, tick: Callable[[float], None]
) -> None:
    """`tick` is often told the share that is done, and may raise to stop.

    Raises `Unreadable` for the video, and `OSError` for the file that is written.
    """
    with _source(item, file) as (source, target):
        if options.originals:
            while chunk := source.read(_CHUNK):
                target.write(chunk)
                tick(source.tell() / max(item.bytes, 1))
            return
        from photosorter.photos.video.copying import Form, write_copy
        from photosorter.photos.video.file import open_video

        with open_video(source) as video:
            taken = item.taken if options.keep_date else None
            form = Form(size_of(video.stored_size, options), item.turn, taken, threads)
            write_copy(video, form, target, lambda moment: tick(moment / item.duration))


@contextmanager
def _source(item: Item, file: BinaryIO) -> Iterator[tuple[FileIO, BinaryIO]]:
    target = _Target(file)
    try:
        with opened(item.source) as source:
            if digest_open(source) != item.digest:
                raise Unreadable(CHANGED, passing=True)
            source.seek(0)
            yield source, cast(BinaryIO, target)
    except Unreadable:
        if target.failure:
            raise target.failure from None
        raise


class _Target:
    """Remembers a failure to write, such as a full disk, so that the video is not blamed."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.failure: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def write(self, data: bytes) -> int:
        try:
            written = self._file.write(data)
            self._file.flush()
        except OSError as error:
            self.failure = error
            raise
        return written
