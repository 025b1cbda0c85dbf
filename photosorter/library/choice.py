"""Which photos an export holds."""

import calendar
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np

from photosorter.learn.albums.answers import Verdict
from photosorter.library.core import Library
from photosorter.library.model.sorting import Sorting
from photosorter.library.model.table import Mask, Rows


@dataclass(frozen=True)
class Choice:
    albums: tuple[int, ...] | None = None
    """Album ids; None for all."""
    rows: tuple[int, ...] | None = None
    """Only these photos; None for all."""
    since: date | None = None
    until: date | None = None
    """The last day that is included."""
    only_new: bool = False
    """Only what no earlier export of the album held."""
    best: int | None = None
    best_of_bursts: bool = False
    exclusive: bool = False
    """Leave out photos that are, or may be, in another album too."""
    unsure: bool = False
    crop: str | None = None
    """One of `subjects.SHAPES`."""


@dataclass(frozen=True)
class Chosen:
    rows: dict[int, Rows]
    """For each album id, what goes, least sure first."""
    unsure: int
    """Photos left out for being unsure."""
    waiting: int
    """Photos left out because they are not yet analysed."""
    never_share: int


def belonging(sorting: Sorting, album: int, choice: Choice) -> Mask:
    """The rows that may be in the album's export, whichever of them are sent this time."""
    column = sorting.column(album)
    least = Verdict.UNSURE if choice.unsure else Verdict.IN
    belongs = (sorting.verdicts[:, column] >= least) & ~sorting.never_share
    if choice.exclusive:
        belongs &= (np.delete(sorting.verdicts, column, axis=1) == Verdict.OUT).all(axis=1)
    return np.asarray(belongs)


def without(sorting: Sorting, taken_out: Iterable[tuple[int, int]]) -> Sorting:
    """The same guesses, with these pairs of album and row answered no."""
    verdicts, settled = sorting.verdicts.copy(), sorting.settled.copy()
    for album, row in taken_out:
        photo = sorting.same == sorting.same[row], sorting.column(album)
        verdicts[photo], settled[photo] = Verdict.OUT, True
    return replace(sorting, verdicts=verdicts, settled=settled)


def choose(library: Library, sorting: Sorting, choice: Choice) -> Chosen:
    table, every = library.table, np.arange(len(sorting.shown))
    asked = sorting.shown.copy()
    if choice.rows is not None:
        asked &= np.isin(sorting.same, sorting.same[list(choice.rows)])
    if choice.since:
        asked &= table.dates(every) >= calendar.timegm(choice.since.timetuple())
    if choice.until and choice.until < date.max:
        asked &= table.dates(every) < calendar.timegm((choice.until + timedelta(1)).timetuple())
    if choice.best_of_bursts:
        library.likeness.find_bursts()
    chosen = {}
    unsure, barred = np.zeros_like(asked), np.zeros_like(asked)
    for album in [each.id for each in sorting.albums] if choice.albums is None else choice.albums:
        belongs = belonging(sorting, album, choice)
        # Until a scan has read a file, its capture date and its size are unknown.
        rows = np.flatnonzero(asked & belongs & sorting.judged)
        if choice.only_new:
            sent = library.catalogue.exports.sent(album)
            old = {each.digest for each in library.catalogue.known() if each.photo in sent}
            rows = rows[np.array([table.digests[row] not in old for row in rows], bool)]
        if choice.best_of_bursts:
            rows = rows[library.likeness.stack_tops(rows) == rows]
        if choice.best is not None:
            rows = library.likeness.best(rows, choice.best)
        chosen[album] = rows[np.argsort(sorting.sureness(rows, album), kind="stable")]
        verdicts = sorting.verdicts[:, sorting.column(album)]
        unsure |= (verdicts == Verdict.UNSURE) & ~sorting.never_share & (not choice.unsure)
        barred |= (verdicts == Verdict.IN) & sorting.never_share
    counts = (int((asked & each).sum()) for each in (unsure, ~sorting.judged, barred))
    return Chosen(chosen, *counts)
