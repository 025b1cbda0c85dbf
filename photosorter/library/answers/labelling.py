"""Answering for files by their paths, without analysing anything."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from photosorter.errors import PhotoSorterError
from photosorter.library.identity.fingerprints import fingerprint
from photosorter.message import Message
from photosorter.photos import kinds
from photosorter.photos.finding.pairs import Shots
from photosorter.photos.finding.walk import Skipped, find_photos
from photosorter.photos.read import Unreadable, failure, identified, read
from photosorter.store.records import Trace


def identify(
    paths: Iterable[str], progress: Callable[[int, int], None], left_out: Collection[str] = ()
) -> tuple[list[Trace], list[Skipped]]:
    """The photos at these paths and under these folders."""
    files: list[str] = []
    skipped: list[Skipped] = []
    shots = lru_cache(Shots.of_folder)
    for path in map(os.path.abspath, paths):
        if os.path.isdir(path):
            listing = find_photos(path, left_out=left_out)
            files += [photo.path for photo in listing.photos]
            skipped += listing.skipped
            continue
        _check(path)
        # A RAW file, or an original beside its edit, is answered through the file that is shown.
        folder, name = os.path.split(path)
        other = os.path.join(folder, shots(folder).shown_for(name))
        files.append(other if other != path and _is_photo(other) else path)
    traces, unread = traces_of(files, progress)
    return list({each.digest: each for each in traces}.values()), skipped + unread


def traces_of(
    files: Sequence[str], progress: Callable[[int, int], None]
) -> tuple[list[Trace], list[Skipped]]:
    traces, skipped = [], []
    for done, path in enumerate(files):
        progress(done, len(files))
        try:
            traces.append(trace_of(path))
        except Unreadable as error:
            skipped.append(Skipped(path, error.reason))
    return traces, skipped


def trace_of(path: str) -> Trace:
    digest, data = identified(path)
    return Trace(digest, path, fingerprint(data))


def originals_of(photos: Mapping[bytes, str]) -> dict[str, bytes]:
    """The RAW files and originals that these photos stand for, each with its photo's digest."""
    shots = lru_cache(Shots.of_folder)
    found: dict[str, bytes] = {}
    for photo, path in photos.items():
        folder, name = os.path.split(path)
        with suppress(OSError):
            found |= {os.path.join(folder, each): photo for each in shots(folder).hidden_by(name)}
    return found


def _is_photo(path: str) -> bool:
    try:
        _check(path)
    except PhotoSorterError:
        return False
    return True


def _check(path: str) -> None:
    try:
        head = read(path, kinds.HEAD_BYTES)
        if not (kinds.format_of(head) or kinds.container_of(head)):
            raise Unreadable(Message.tr("not a photo or a video"))
    except Unreadable as error:
        raise failure(path, error.reason) from error
