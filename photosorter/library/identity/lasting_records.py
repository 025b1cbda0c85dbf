"""Copying from the cache to the catalogue what must outlast a photo's file."""

from collections.abc import Iterable, Mapping
from itertools import islice

from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue
from photosorter.store.records import Trace

# Small pictures let examples teach without their files. This many is about 90 MB, and more than
# any album needs. Past it only clicks, not whole folders answered at once, still keep theirs.
MOST_PICTURES, CLICKED = 5000, 50


def keep_pictures(
    catalogue: Catalogue, cache: Cache, photos: Iterable[bytes], at_least: int = CLICKED
) -> None:
    """Copy answered photos' thumbnails from the cache to the catalogue, where they will last."""
    room = max(MOST_PICTURES - catalogue.picture_count(), at_least)
    found = ((each, jpeg) for each in photos if (jpeg := cache.thumbnail(each)))
    if pictures := list(islice(found, room)):
        catalogue.keep_pictures(pictures)


def keep_traces(catalogue: Catalogue, cache: Cache, photos: Mapping[bytes, str]) -> None:
    """Note where photos are and what they look like, to know them when their files change."""
    traces = [Trace(d, p, t.fingerprint) for d, p in photos.items() if (t := cache.traits(d))]
    if traces:
        catalogue.keep_traces(traces)
