"""Finding the sorting that photos already have, as folders and keywords. Nothing is analysed."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from photosorter.errors import PhotoSorterError
from photosorter.library.exchange.keywords import OwnersKeywords
from photosorter.library.runtime.pool import Pool
from photosorter.library.runtime.progress import Phase, Progress
from photosorter.photos.finding.walk import Listing, Skipped, find_photos
from photosorter.photos.read import Unreadable
from photosorter.store.album_rows import folded, valid_name
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue


@dataclass(frozen=True)
class Source:
    """A folder or a keyword that can become an album."""

    name: str
    """The album's."""
    files: Sequence[str]
    folder: str = ""


def listings(
    roots: Iterable[str], left_out: Collection[str], progress: Progress
) -> dict[str, Listing]:
    def keep_going() -> bool:
        progress(Phase.FINDING, 0, 0)
        return False

    return {os.path.abspath(root): find_photos(root, keep_going, left_out) for root in roots}


def folders_in(root: str, listing: Listing) -> list[Source]:
    """Each folder with the photos in it and below it. The root comes first."""
    files = defaultdict(list)
    for photo in listing.photos:
        folder = photo.path
        while len(folder) > len(root):
            files[folder := os.path.dirname(folder)].append(photo.path)
    ordered = sorted(files, key=lambda folder: folded(folder).split(os.sep))
    found = (Source(os.path.basename(each), files[each], each) for each in ordered)
    return list(filter(_can_name_an_album, found))


def keywords_in(
    found: Iterable[Listing], catalogue: Catalogue, cache: Cache, pool: Pool, progress: Progress
) -> tuple[list[Source], list[Skipped]]:
    """The commonest first. Those that differ only in letter case are one."""
    jobs = [(file, each.sidecars.get(file.path, ())) for each in found for file in each.photos]
    keywords = OwnersKeywords(catalogue, cache)
    skipped: dict[str, Unreadable] = {}
    spellings: dict[str, dict[str, str]] = defaultdict(dict)
    read = pool.imap(lambda job: (job[0].path, keywords.of(*job)), jobs)
    for done, (path, (words, problems)) in enumerate(read, 1):
        for word in words:
            spellings[folded(word)].setdefault(path, word)
        skipped |= problems
        progress(Phase.READING_TAGS, done, len(jobs))
    sources = [Source(files[min(files)], sorted(files)) for files in spellings.values()]
    sources.sort(key=lambda each: (-len(each.files), folded(each.name)))
    reasons = sorted(Skipped(path, error.reason) for path, error in skipped.items())
    return list(filter(_can_name_an_album, sources)), reasons


def _can_name_an_album(source: Source) -> bool:
    try:
        valid_name(source.name)
    except PhotoSorterError:
        return False
    return True
