"""Answering for files by their paths, without analysing anything."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache

from photosorter.errors import PhotoSorterError
from photosorter.library.identity.fingerprints import fingerprint
from photosorter.message import Message
from photosorter.photos import kinds
from photosorter.photos.finding import pairs
from photosorter.photos.finding.walk import Skipped, find_photos
from photosorter.photos.read import Unreadable, digest, failure, read
from photosorter.store.records import Trace


def identify(
    paths: Iterable[str], progress: Callable[[int, int], None]
) -> tuple[list[Trace], list[Skipped]]:
    """The photos at these paths and under these folders."""
    files: list[str] = []
    skipped: list[Skipped] = []
    stand_ins = lru_cache(_stand_ins)
    for path in map(os.path.abspath, paths):
        if os.path.isdir(path):
            listing = find_photos(path)
            files += [photo.path for photo in listing.photos]
            skipped += listing.skipped
            continue
        _check(path)
        # A RAW file, or an original beside its edit, is answered through the file that is shown.
        folder, name = os.path.split(path)
        other = os.path.join(folder, stand_ins(folder).get(name, name))
        apart = other == path or pairs.taken_apart(path, other) or not _is_photo(other)
        files.append(path if apart else other)
    photos = {}
    for done, path in enumerate(files):
        progress(done, len(files))
        try:
            trace = trace_of(path)
            photos[trace.digest] = trace
        except Unreadable as error:
            skipped.append(Skipped(path, error.reason))
    return list(photos.values()), skipped


def trace_of(path: str) -> Trace:
    data = read(path)
    return Trace(digest(data), path, fingerprint(data))


def originals_of(photos: Mapping[bytes, str]) -> dict[str, bytes]:
    """The RAW files and originals that these photos stand for, each with its photo's digest."""
    digest_of = {path: digest for digest, path in photos.items()}
    found = {}
    for folder in set(map(os.path.dirname, digest_of)):
        with suppress(OSError):
            for names in _stand_ins(folder).items():
                original, shown = (os.path.join(folder, name) for name in names)
                if shown in digest_of and not pairs.taken_apart(original, shown):
                    found[original] = digest_of[shown]
    return found


def _stand_ins(folder: str) -> dict[str, str]:
    endings = tuple(f".{extension}" for extension in kinds.PICTURES | kinds.RAWS)
    names = [name for name in os.listdir(folder) if name.lower().endswith(endings)]
    return pairs.stand_ins(names, lambda *_: True)


def _is_photo(path: str) -> bool:
    try:
        _check(path)
    except PhotoSorterError:
        return False
    return True


def _check(path: str) -> None:
    try:
        if not kinds.format_of(read(path, kinds.HEAD_BYTES)):
            raise Unreadable(Message.tr("not a photo"))
    except Unreadable as error:
        raise failure(path, error.reason) from error
