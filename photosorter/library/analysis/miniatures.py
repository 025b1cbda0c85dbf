"""The tiny grey pictures by which private photos are known when their own files are gone."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice

import numpy as np

from photosorter.learn.likeness.twins import Miniature, miniature
from photosorter.library.analysis.reading import ReadPhoto
from photosorter.library.identity.fingerprints import fingerprint, halves
from photosorter.library.identity.lineage import remembered_digest
from photosorter.library.model.local_clock import as_seconds
from photosorter.opencv import cv2
from photosorter.photos.formats.jpeg import from_jpeg
from photosorter.photos.pixels import Pixels
from photosorter.photos.read import Unreadable
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue
from photosorter.store.privacy import StoredMiniature
from photosorter.store.records import Trace

QUALITY = 90
SAVED_TOGETHER = 100


def keep_miniatures(catalogue: Catalogue, cache: Cache, files: Mapping[bytes, str]) -> None:
    """A file that had to be decoded gets its fingerprint too, if that takes a decoder."""
    found = make_miniatures(catalogue, cache, files)
    while batch := list(islice(found, SAVED_TOGETHER)):
        catalogue.privacy.keep_miniatures(each for each, _ in batch)
        if traces := [trace for _, trace in batch if trace]:
            catalogue.fill_in_fingerprints(traces)


def make_miniatures(
    catalogue: Catalogue, cache: Cache, files: Mapping[bytes, str]
) -> Iterator[tuple[StoredMiniature, Trace | None]]:
    """From each one's thumbnail, or else its file, or else its small picture in the catalogue."""
    for photo, path in files.items():
        with suppress(Unreadable):
            if (seen := cache.traits(photo)) and (jpeg := cache.thumbnail(photo)):
                yield _stored(photo, seen.camera_time, from_jpeg(jpeg)), None
            elif remembered_digest(cache, path) == photo and (made := _decoded(cache, photo, path)):
                yield made
            elif jpeg := catalogue.picture(photo):
                yield _stored(photo, None, from_jpeg(jpeg)), None


def opened(stored: StoredMiniature) -> Miniature:
    grey = cv2.imdecode(np.frombuffer(stored.jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
    return np.zeros((1, 1), np.uint8) if grey is None else np.asarray(grey, np.uint8)


def _decoded(cache: Cache, photo: bytes, path: str) -> tuple[StoredMiniature, Trace | None] | None:
    # Originals that are not shown come this way, and no scan has learned if they crash a decoder.
    note = f"decoding {photo.hex()}"
    if cache.state(note) == (b"begun", 0):
        return None
    cache.save_state(note, b"begun")
    try:
        file = ReadPhoto(path)
        picture, whole = file.picture(), file.fingerprint()
    finally:
        cache.save_state(note, b"ended")
    if file.digest != photo:
        return None
    taken = as_seconds(picture.taken) if picture.taken else None
    trace = Trace(photo, path, whole)
    return _stored(photo, taken, picture.pixels), None if halves(fingerprint(file.data)) else trace


def _stored(photo: bytes, taken: float | None, pixels: Pixels) -> StoredMiniature:
    _, jpeg = cv2.imencode(".jpg", miniature(pixels), (cv2.IMWRITE_JPEG_QUALITY, QUALITY))
    return StoredMiniature(photo, taken, jpeg.tobytes())
