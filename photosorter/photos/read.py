"""A file's bytes and their hash, without waiting on anything that is not a plain file."""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, FileIO
from pathlib import Path
from weakref import WeakValueDictionary

from photosorter.errors import PhotoSorterError
from photosorter.message import Message
from photosorter.photos.kinds import HEAD_BYTES, container_of

# Each worker holds one whole file. The largest camera RAW files are about 200 MB.
MAX_BYTES = 500_000_000
# A longer video is known by its size, by both ends, which hold its tags and its index of frames,
# and by pieces from between them. Stored answers depend on these numbers: they never change.
_HASHED_WHOLE, _END, _PIECE, _PIECES = 16 << 20, 4 << 20, 64 << 10, 32
NOT_A_FILE = Message.tr("a pipe, device or folder, not a file")
NO_MEMORY = Message.tr("not enough memory to open it")


class Unreadable(PhotoSorterError):
    """A file that gave no picture. A `passing` failure is not the file's fault: try again later."""

    def __init__(self, reason: Message, passing: bool = False) -> None:
        super().__init__(reason)
        self.reason = reason
        self.passing = passing


def damaged(kind: str) -> Unreadable:
    return Unreadable(Message.tr("damaged, or a kind of {kind} that cannot be read", kind=kind))


def over_limit(most_bytes: int) -> Unreadable:
    return Unreadable(Message.tr("larger than the limit of {limit} MB", limit=most_bytes // 10**6))


def failure(path: str, reason: str) -> PhotoSorterError:
    """For when one file was all that was asked for."""
    return PhotoSorterError(Message.tr("{file}: {reason}", file=path, reason=reason))


class _Guard:
    """Keeps this module from opening a file, for as long as anyone holds it."""


_guards: WeakValueDictionary[tuple[int, int], _Guard] = WeakValueDictionary()


def keep_away_from(database: Path) -> object:
    """Closing a database's file, under any of its names, would drop this process's locks on it."""
    status = database.stat()
    return _guards.setdefault((status.st_dev, status.st_ino), _Guard())


def read(path: str, first: int = -1) -> bytes:
    """A whole file, or only its `first` bytes."""
    with opened(path) as file:
        return file.read(first) if first >= 0 else _read_all(file)


def _read_all(file: FileIO) -> bytes:
    _refuse_if_huge(file)
    return file.read()


def identified(path: str) -> tuple[bytes, bytes]:
    """A file's `digest_file`, and its bytes. Of a long video, those are only the first few."""
    with opened(path) as file:
        if os.fstat(file.fileno()).st_size > _HASHED_WHOLE:
            if container_of(head := file.read(HEAD_BYTES)):
                return digest_open(file), head
            file.seek(0)
        data = _read_all(file)
    return digest(data), data


def digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def digest_file(path: str) -> bytes:
    """A file's identity. For a photo that is `digest(read(path))`, in little memory."""
    with opened(path) as file:
        if not container_of(file.read(HEAD_BYTES)):
            _refuse_if_huge(file)
        return digest_open(file)


def digest_open(file: FileIO) -> bytes:
    """`digest_file`, at any size."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    if size <= _HASHED_WHOLE or not container_of(file.read(HEAD_BYTES)):
        file.seek(0)
        return hashlib.file_digest(file, "sha256").digest()
    step = (size - 2 * _END) // _PIECES
    between = [(_END + step // 2 + number * step, _PIECE) for number in range(_PIECES)]
    hashed, reader = hashlib.sha256(b"video of %d bytes" % size), BufferedReader(file)
    for start, length in [(0, _END), *between, (size - _END, _END)]:
        reader.seek(start)
        hashed.update(reader.read(length))
    reader.detach()
    return hashed.digest()


def explain(error: OSError) -> Message:
    """The system's own words for a failure, without the path."""
    return Message.tr("cannot be read: {cause}", cause=(error.strerror or str(error)).lower())


@contextmanager
def opened(path: str) -> Iterator[FileIO]:
    """For reading parts of a file. Any failure inside becomes `Unreadable`."""
    try:
        status = os.stat(path)
        if status.st_ino and (status.st_dev, status.st_ino) in _guards:
            raise Unreadable(Message.tr("one of Photo Sorter's own databases"))
        with FileIO(path, opener=_open_without_waiting) as file:
            if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                raise Unreadable(NOT_A_FILE)
            yield file
    except OSError as error:
        raise Unreadable(explain(error), passing=True) from error
    except MemoryError as error:
        raise Unreadable(NO_MEMORY, passing=True) from error


def _refuse_if_huge(file: FileIO) -> None:
    if os.fstat(file.fileno()).st_size > MAX_BYTES:
        raise over_limit(MAX_BYTES)


def _open_without_waiting(path: str, flags: int) -> int:
    # A pipe would otherwise block until something wrote to it. Windows has no such pipes.
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))
