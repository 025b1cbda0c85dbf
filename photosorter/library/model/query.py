"""Which photos. The grid, the counts and the exports all ask with a `Query`."""

import os
from dataclasses import dataclass, field
from datetime import date

import numpy as np
from numpy.typing import NDArray

from photosorter.library.model.local_clock import DAY, start_of
from photosorter.library.model.sorting import Sorting
from photosorter.library.model.table import Mask, PhotoTable, Rows


@dataclass(frozen=True, eq=False)
class Found:
    """Some typed words, and what a search has found for them so far."""

    text: str
    scores: NDArray[np.float32] = field(default_factory=lambda: np.zeros(0, np.float32))
    """For each row: up to 1 for what it shows, which matches above 0.5, and 1 more for its name."""

    def matches(self, rows: int) -> Mask:
        """For this many rows. Those that came after the search do not match."""
        found = self.scores[:rows] > 0.5
        return np.pad(found, (0, rows - len(found)))

    def by_name_alone(self, rows: Rows) -> Mask:
        return np.asarray((self.scores[rows] >= 1) & (self.scores[rows] <= 1.5))


@dataclass(frozen=True)
class Query:
    """A photo must meet every condition. The defaults ask for all photos."""

    albums: tuple[int, ...] | None = None
    """In any of the albums with these ids."""
    unsure: bool = False
    """Being unsure for one of the `albums` is enough."""
    rows: tuple[int, ...] | None = None
    """One of these photos, each named by any of its files."""
    since: date | None = None
    until: date | None = None
    """The last day that is included."""
    folder: str | None = None
    """Has a file in this folder, or below it."""
    favourites: bool = False
    words: Found | None = None
    video: bool | None = None
    """True for videos only, and False for none."""


EVERYTHING = Query()


def matching(table: PhotoTable, sorting: Sorting, query: Query) -> Mask:
    """The shown rows that the query asks for. As long as the sorting's own arrays."""
    found = sorting.shown.copy()
    if query.albums is not None:
        inside = np.zeros_like(found)
        for album in {each.id for each in sorting.albums}.intersection(query.albums):
            inside |= sorting.members(album, unsure=query.unsure)
        found &= inside
    if query.rows is not None:
        found &= _photos_of(sorting, np.array(query.rows, np.intp))
    if query.folder is not None:
        found &= _photos_of(sorting, np.flatnonzero(table.under(os.path.abspath(query.folder))))
    if query.favourites:
        found &= sorting.favourite
    if query.words:
        found &= query.words.matches(len(found))
    if query.video is not None:
        found &= (table.durations(np.arange(len(found))) > 0) == query.video
    if query.since or query.until:
        dates = table.dates(np.arange(len(found)))
        found &= dates >= start_of(query.since or date.min)
        found &= dates < start_of(query.until or date.max) + DAY
    return found


def _photos_of(sorting: Sorting, files: Rows) -> Mask:
    """Every row that holds the same photo as one of these."""
    photos = np.zeros_like(sorting.shown)
    photos[sorting.same[files[files < len(photos)]]] = True
    return np.asarray(photos[sorting.same])
