"""Which photos an export holds."""

from dataclasses import dataclass, fields, replace

import numpy as np

from photosorter.errors import PhotoSorterError
from photosorter.learn.albums.answers import Verdict
from photosorter.library.core import Library
from photosorter.library.model.query import EVERYTHING, Query, matching
from photosorter.library.model.sorting import Sorting
from photosorter.library.model.table import Mask, Rows
from photosorter.library.runtime.progress import Progress, quietly
from photosorter.library.sharing.policy import HELD_BACK, Hold, holds_by_album
from photosorter.message import Message


@dataclass(frozen=True)
class Choice(Query):
    """A query, and what only an export asks. Without `albums`, each album is exported."""

    only_new: bool = False
    """Only what the `friend` was never sent, or without one, what no such export held."""
    best: int | None = None
    best_of_bursts: bool = False
    exclusive: bool = False
    """Leave out photos that are, or may be, in another album too."""
    without_people: bool = False
    videos: bool = False
    """Include them. It is asked for each time, even for a friend."""
    crop: str | None = None
    """One of `subjects.SHAPES`."""
    friend: str | None = None
    left_out: frozenset[tuple[int, int]] = frozenset()
    """Pairs of album id and row that stay out this time. The `best` are made up with others."""

    def selection(self, *, dated: bool) -> str | None:
        """What makes it less than whole albums, for a folder's name. Dates only if `dated`."""
        query = Query(**{field.name: getattr(self, field.name) for field in fields(Query)})
        unnamed = replace(query, albums=None, unsure=False, favourites=False)
        days = ""
        if dated:
            unnamed = replace(unnamed, since=None, until=None)
            ends = {"from": self.since, "to": self.until}
            days = " ".join(f"{word} {day}" for word, day in ends.items() if day)
        words = {
            "selection": unnamed != EVERYTHING,
            "favourites": self.favourites,
            f"best {self.best}": self.best is not None,
            "best of bursts": self.best_of_bursts and self.best is None,
            "without people": self.without_people,
            days: bool(days),
        }
        return " ".join(word for word, applies in words.items() if applies) or None


@dataclass(frozen=True)
class Chosen:
    rows: dict[int, Rows]
    """For each album id, what goes, least sure first."""
    held_back: dict[int, dict[int, Hold]]
    """For each album id, the rows that wait for the owner's word, and why."""
    unsure: int
    """Photos left out for being unsure."""
    waiting: int
    """Photos left out because they are not yet analysed."""
    never_share: int
    with_people: int
    videos: int
    """Left out because they were not asked for."""


def belonging(sorting: Sorting, album: int, choice: Choice) -> Mask:
    """The rows that are in the album for this export, whether or not they may be sent."""
    least = Verdict.UNSURE if choice.unsure else Verdict.IN
    belongs = sorting.verdicts[:, sorting.column(album)] >= least
    if choice.exclusive:
        others = [not _nested(sorting, album, each.id) for each in sorting.albums]
        belongs &= (sorting.verdicts[:, others] == Verdict.OUT).all(axis=1)
    return np.asarray(belongs)


def choose(
    library: Library, sorting: Sorting, choice: Choice, progress: Progress = quietly
) -> Chosen:
    asked = matching(library.table, sorting, replace(choice, albums=None))
    if choice.without_people and not library.analyser.method.knows:
        raise PhotoSorterError(Message.tr("Only the default recognition method can see people."))
    holds, chosen, held_back = holds_by_album(library, sorting, videos=choice.videos), {}, {}
    unsure, barred, peopled, filmed = (np.zeros_like(asked) for _ in range(4))
    for column, album in enumerate(each.id for each in sorting.albums):
        if choice.albums is not None and album not in choice.albums:
            continue
        hold, verdicts = holds[:, column], sorting.verdicts[:, column]
        wanted = asked & ~_sent(library, sorting, album, choice)
        unsure |= wanted & (verdicts == Verdict.UNSURE) & (hold != Hold.NEVER_SHARE)
        wanted &= belonging(sorting, album, choice)
        barred |= wanted & (hold == Hold.NEVER_SHARE)
        filmed |= wanted & (hold == Hold.VIDEO)
        if choice.without_people:
            peopled |= wanted & sorting.people & (hold == Hold.NONE)
            wanted &= ~sorting.people
        held = np.flatnonzero(wanted & np.isin(hold, HELD_BACK))
        held_back[album] = {row: Hold(hold[row]) for row in held.tolist()}
        rows = _narrow(
            library, sorting, np.flatnonzero(wanted & (hold == Hold.NONE)), album, choice
        )
        chosen[album] = rows[np.argsort(sorting.sureness(rows, album), kind="stable")]
    counts = (unsure & (not choice.unsure), asked & ~sorting.judged, barred, peopled, filmed)
    return Chosen(chosen, held_back, *(int(each.sum()) for each in counts))


def _narrow(library: Library, sorting: Sorting, rows: Rows, album: int, choice: Choice) -> Rows:
    """Those left out go last, so that leaving one out changes no other of the best."""
    likeness, favourite = library.likeness, sorting.favourite
    out = sorting.same[[row for which, row in choice.left_out if which == album]]
    if choice.best_of_bursts:
        likeness.find_bursts()
        rows = rows[(likeness.stack_tops(rows) == rows) | favourite[rows]]
    if choice.best is not None:
        enough = choice.best + len(out)
        first = likeness.best(rows[favourite[rows]], enough)
        rows = np.concatenate([first, likeness.best(rows[~favourite[rows]], enough - len(first))])
    return rows[~np.isin(sorting.same[rows], out)][: choice.best]


def _sent(library: Library, sorting: Sorting, album: int, choice: Choice) -> Mask:
    """The rows that are not new, if only new ones are asked for."""
    exports, sent = library.catalogue.exports, np.zeros_like(sorting.shown)
    if choice.only_new:
        digests = exports.sent_to(choice.friend) if choice.friend else exports.sent(album)
        rows = map(library.table.row_of, digests)
        sent[[row for row in rows if row is not None and row < len(sent)]] = True
    return np.asarray(sent[sorting.same])


def _nested(sorting: Sorting, album: int, other: int) -> bool:
    """Whether they are one album, or one lies inside the other."""

    def within(inner: int | None, outer: int) -> bool:
        return inner is not None and (inner == outer or within(sorting.inside.get(inner), outer))

    return within(album, other) or within(other, album)
