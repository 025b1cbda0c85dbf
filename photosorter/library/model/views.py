"""Which photos a view holds, and in what order."""

import heapq
import os
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from photosorter.learn.albums.answers import Verdict
from photosorter.library.model.query import EVERYTHING, Query, matching
from photosorter.library.model.sorting import Sorting
from photosorter.library.model.table import Mask, PhotoTable, Rows
from photosorter.store.records import Album

# One long sort would hold the GIL, and freeze the window, for all of its length.
SORT_AT_ONCE = 2000


class Kind(Enum):
    ALL = auto()
    ALBUM = auto()
    NO_ALBUM = auto()
    NEVER_SHARE = auto()
    SLIPS = auto()
    SIMILAR = auto()
    GROUP = auto()
    NEW = auto()
    REVIEW = auto()
    GROUPS = auto()
    SKIPPED = auto()


class Order(Enum):
    NEWEST = auto()
    OLDEST = auto()
    NAME = auto()
    LEAST_SURE = auto()


@dataclass(frozen=True)
class View:
    kind: Kind
    album: int | None = None
    rows: tuple[int, ...] = ()
    """For views that are a fixed list of photos."""
    query: Query = EVERYTHING
    """What the owner has narrowed it to."""


def members(table: PhotoTable, sorting: Sorting, view: View) -> Mask:
    whole = _before_narrowing(view, sorting)
    return whole if view.query == EVERYTHING else whole & matching(table, sorting, view.query)


def _before_narrowing(view: View, sorting: Sorting) -> Mask:
    match view.kind:
        case Kind.ALBUM if view.album is not None:
            return sorting.members(view.album, unsure=True)
        case Kind.NO_ALBUM:
            return sorting.shown & sorting.in_none
        case Kind.NEVER_SHARE:
            return sorting.shown & sorting.never_share
        case Kind.REVIEW:
            return sorting.shown & sorting.unsure
        case Kind.SLIPS | Kind.SIMILAR | Kind.GROUP | Kind.NEW:
            listed = np.zeros_like(sorting.shown)
            listed[[row for row in view.rows if row < len(listed)]] = True
            return listed if view.kind is Kind.SLIPS else listed & sorting.shown
    return sorting.shown


def arrange(table: PhotoTable, sorting: Sorting, view: View, order: Order) -> Rows:
    if view.kind is Kind.SIMILAR:
        listed = np.array([row for row in view.rows if row < len(sorting.shown)], np.intp)
        return listed[members(table, sorting, view)[listed]]
    rows = _ordered(table, sorting, view, order)
    if view.album is None or order is Order.LEAST_SURE:
        return rows
    # An album opens on what an export would hold.
    return rows[np.argsort(~sorting.members(view.album)[rows], kind="stable")]


def _ordered(table: PhotoTable, sorting: Sorting, view: View, order: Order) -> Rows:
    rows = np.flatnonzero(members(table, sorting, view))
    if view.query.words:
        return rows[np.argsort(-view.query.words.scores[rows], kind="stable")]
    if order is Order.NAME:
        return _by_name(table, rows)
    if order is Order.LEAST_SURE and view.album is not None:
        key = sorting.sureness(rows, view.album).astype(float)
    elif order is Order.LEAST_SURE:
        doubt = np.where(sorting.settled[rows], 1, np.abs(sorting.scores[rows] - 0.5))
        key = doubt.min(axis=1, initial=1) - sorting.unsure[rows]
    else:
        key = table.dates(rows) * (-1 if order is Order.NEWEST else 1)
    return rows[np.argsort(key, kind="stable")]


def _by_name(table: PhotoTable, rows: Rows) -> Rows:
    from natsort import natsort_keygen, ns

    key = natsort_keygen(alg=ns.IGNORECASE)
    named = [(key(os.path.basename(table.paths[row])), row) for row in rows.tolist()]
    runs = (sorted(named[at : at + SORT_AT_ONCE]) for at in range(0, len(named), SORT_AT_ONCE))
    return np.array([row for _, row in heapq.merge(*runs)], np.intp)


@dataclass(frozen=True)
class Tally:
    """The size of each view, and of what each album has been taught."""

    views: dict[View, int]
    """The keys have no query of their own."""
    unsure: dict[int, int]
    examples: dict[int, int]
    covers: dict[int, int]
    """A row for each album that has a photo."""


def tally(table: PhotoTable, sorting: Sorting, query: Query = EVERYTHING) -> Tally:
    """The query narrows the views and the unsure, but not what has been taught."""
    asked = matching(table, sorting, query)
    plain = map(View, (Kind.ALL, Kind.NO_ALBUM, Kind.NEVER_SHARE, Kind.REVIEW))
    sizes = {view: int(np.count_nonzero(members(table, sorting, view) & asked)) for view in plain}
    counts = Tally(sizes, {}, {}, {})
    teaching = sorting.shown | table.examples_away()[: len(sorting.shown)]
    for column, album in enumerate(sorting.albums):
        verdicts = sorting.verdicts[:, column][asked]
        examples = np.flatnonzero(sorting.examples(album.id) & teaching)
        counts.views[View(Kind.ALBUM, album.id)] = int(np.count_nonzero(verdicts == Verdict.IN))
        counts.unsure[album.id] = int(np.count_nonzero(verdicts == Verdict.UNSURE))
        counts.examples[album.id] = len(examples)
        if (cover := _cover(sorting, album.id, teaching, counts.covers.values())) is not None:
            counts.covers[album.id] = cover
    return counts


def _cover(sorting: Sorting, album: int, known: Mask, taken: Iterable[int]) -> int | None:
    """A favourite, or else an example, or else a very sure guess, that no other album shows."""
    column = sorting.column(album)
    rows = np.flatnonzero(
        (sorting.verdicts[:, column] == Verdict.IN) & known & ~sorting.never_share
    )
    # Scores are rounded, or the cover would change with every answer.
    merit = np.where(sorting.settled[rows, column], 2, sorting.scores[rows, column].round(1))
    merit += 4 * sorting.favourite[rows] - 8 * np.isin(rows, list(taken))
    return int(rows[merit.argmax()]) if len(rows) else None


@dataclass(frozen=True)
class Membership:
    """As much of a `Sorting` as it takes to tell later what has changed."""

    albums: tuple[Album, ...]
    inside: Mask
    """(rows, albums)"""

    @classmethod
    def of(cls, sorting: Sorting) -> "Membership":
        return cls(sorting.albums, sorting.verdicts == Verdict.IN)


def moved(before: Membership, after: Sorting) -> int:
    """How many photos entered or left an album by guess alone."""
    if before.albums != after.albums:
        return int(after.shown.sum())
    size = len(before.inside)
    differs = before.inside != (after.verdicts[:size] == Verdict.IN)
    return int(((differs & ~after.settled[:size]).any(axis=1) & after.shown[:size]).sum())
