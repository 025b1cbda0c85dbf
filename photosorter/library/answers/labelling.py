"""Answering for files by their paths, without analysing anything."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache

from photosorter.library.identity.fingerprints import fingerprint, halves
from photosorter.library.identity.lineage import Lineage
from photosorter.message import Message
from photosorter.photos import kinds
from photosorter.photos.finding import pairs
from photosorter.photos.finding.walk import Skipped, find_photos
from photosorter.photos.read import Unreadable, digest, failure, read
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue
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
        files.append(path if other == path or pairs.taken_apart(path, other) else other)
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


def introduce(catalogue: Catalogue, cache: Cache, photos: Iterable[Trace]) -> None:
    """Before an answer for files that no scan may have seen, find whose heirs they are."""
    traces = [
        each._replace(fingerprint=seen.fingerprint) if (seen := cache.traits(each.digest)) else each
        for each in photos
    ]
    alike = catalogue.known(half for each in traces for half in halves(each.fingerprint))
    known = {each.digest for each in alike}
    Lineage(catalogue, alike).pass_on(each for each in traces if each.digest not in known)
    catalogue.introduce(traces)


def decode_untraceable(catalogue: Catalogue, cache: Cache, photos: Iterable[Trace]) -> None:
    """Fingerprint the formats that take a decoder. Slow, so for marks that must not be lost."""
    for each in photos:
        if not (halves(each.fingerprint) or cache.traits(each.digest)):
            from photosorter.library.analysis.reading import ReadPhoto
            from photosorter.photos import traits

            with suppress(Unreadable):
                photo = ReadPhoto(each.path)
                found = fingerprint(photo.data, traits.fingerprint(photo.picture()))
                if digest(photo.data) == each.digest:
                    catalogue.keep_traces([each._replace(fingerprint=found)])


def _stand_ins(folder: str) -> dict[str, str]:
    endings = tuple(f".{extension}" for extension in kinds.PICTURES | kinds.RAWS)
    names = [name for name in os.listdir(folder) if name.lower().endswith(endings)]
    return pairs.stand_ins(names, lambda *_: True)


def _check(path: str) -> None:
    try:
        if not kinds.format_of(read(path, kinds.HEAD_BYTES)):
            raise Unreadable(Message.tr("not a photo"))
    except Unreadable as error:
        raise failure(path, error.reason) from error
