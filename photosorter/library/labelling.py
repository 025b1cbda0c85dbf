"""Answering for files by their paths, without analysing anything."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import islice

from photosorter.errors import PhotoSorterError
from photosorter.photos import kinds, pairs
from photosorter.photos.find import Skipped, find_photos
from photosorter.photos.read import Unreadable, digest_file, read
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue

# Small pictures let examples teach without their files. This many is about 90 MB, and more than
# any album needs. Past it only clicks, not whole folders answered at once, still keep theirs.
MOST_PICTURES, CLICKED = 5000, 50


def identify(
    paths: Iterable[str], progress: Callable[[int, int], None]
) -> tuple[dict[bytes, str], list[Skipped]]:
    """The photos at these paths and under these folders, as digest: path."""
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
            photos[digest_file(path)] = path
        except Unreadable as error:
            skipped.append(Skipped(path, error.reason))
    return photos, skipped


def _stand_ins(folder: str) -> dict[str, str]:
    endings = tuple(f".{extension}" for extension in kinds.PICTURES | kinds.RAWS)
    names = [name for name in os.listdir(folder) if name.lower().endswith(endings)]
    return pairs.stand_ins(names, lambda *_: True)


def _check(path: str) -> None:
    try:
        if not kinds.format_of(read(path, kinds.HEAD_BYTES)):
            raise Unreadable("not a photo")
    except Unreadable as error:
        raise PhotoSorterError(f"{path}: {error.reason}") from error


def keep_pictures(
    catalogue: Catalogue, cache: Cache, photos: Iterable[bytes], at_least: int = CLICKED
) -> None:
    """Copy answered photos' thumbnails from the cache to the catalogue, where they will last."""
    room = max(MOST_PICTURES - catalogue.picture_count(), at_least)
    found = ((digest, jpeg) for digest in photos if (jpeg := cache.thumbnail(digest)))
    if pictures := list(islice(found, room)):
        catalogue.keep_pictures(pictures)


def keep_traces(catalogue: Catalogue, cache: Cache, photos: Mapping[bytes, str]) -> None:
    """Note where photos are and what they look like, to know them when their files change."""
    traces = [(d, path, t.fingerprint) for d, path in photos.items() if (t := cache.traits(d))]
    if traces:
        catalogue.keep_traces(traces)
