"""The one route by which answers, albums and strokes change, and by which changes are undone."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial, reduce
from itertools import islice
from typing import TypeVar

from photosorter.learn.subject.strokes import Stroke
from photosorter.library.answers.labelling import introduce, trace_of
from photosorter.library.identity.lasting_records import CLICKED, keep_pictures, keep_traces
from photosorter.library.model.table import PhotoTable
from photosorter.photos.read import Unreadable, failure
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue
from photosorter.store.records import Album, Marks

T = TypeVar("T")


@dataclass(frozen=True)
class Step:
    undo: Callable[[], object]
    redo: Callable[[], object]


class Editor:
    """For one thread at a time. Each change is on disk when its method returns."""

    def __init__(self, table: PhotoTable, catalogue: Catalogue, cache: Cache) -> None:
        self._table, self._catalogue, self._cache = table, catalogue, cache
        self._unkept: dict[bytes, str] = {}
        self.done: list[Step] = []
        self.undone: list[Step] = []

    def choose(self, rows: Iterable[int], *albums: int) -> None:
        """In exactly these albums."""
        newest = self._newest()
        self._answer(rows, lambda marks: marks.exactly(frozenset(albums), newest))

    def also(self, rows: Iterable[int], album: int) -> None:
        self._answer(rows, lambda marks: marks.also(album))

    def toggle(self, rows: Iterable[int], album: int, like: int) -> None:
        """A first album is a choice, a second one is added, and the same one is taken back.

        Which of these it is goes by the photo `like`.
        """
        yes = self._table.marks(like).yes
        if album in yes:
            self._answer(rows, lambda marks: marks.withdrawn(frozenset({album})))
        elif yes.isdisjoint(each.id for each in self._catalogue.albums()):
            self.choose(rows, album)
        else:
            self.also(rows, album)

    def reject(self, rows: Iterable[int], *albums: int) -> None:
        """Not in these albums."""
        self._answer(rows, lambda marks: marks.not_in(frozenset(albums)))

    def in_none(self, rows: Iterable[int]) -> None:
        self.reject(rows, *(album.id for album in self._catalogue.albums()))

    def clear(self, rows: Iterable[int]) -> None:
        self._answer(rows, Marks.cleared)

    def never_share(self, rows: Iterable[int], never: bool = True) -> None:
        self._answer(rows, lambda marks: replace(marks, never_share=never))

    def confirm(self, albums: Mapping[int, Iterable[int]]) -> None:
        """Put each row in its albums too."""
        self._edit(albums, lambda row, marks: reduce(Marks.also, albums[row], marks))

    def take_back(self, row: int, album: int, before: Marks) -> None:
        """Answer for one album as `before` did."""

        def edit(now: Marks) -> Marks:
            yes, no = (before.yes & {album}), (before.no & {album})
            yes, no = now.yes - {album} | yes, now.no - {album} | no
            among = now.chosen_among or before.chosen_among
            return replace(now, yes=yes, no=no, chosen_among=among if yes else 0)

        self._answer([row], edit)

    def add_album(self, name: str, examples: Iterable[int] = ()) -> Album:
        """A new album, or the one that has this name already, with these photos in it."""
        steps, is_new = len(self.done), self._catalogue.album(name) is None
        album = self._catalogue.ensure_album(name)
        if is_new:
            self._record(self._catalogue.save_album, replace(album, deleted=True), album)
        self.also(examples, album.id)
        if len(self.done) == steps + 2:
            made, filled = self.done[steps:]
            self.done[steps:] = [
                Step(lambda: (filled.undo(), made.undo()), lambda: (made.redo(), filled.redo()))
            ]
        return album

    def change_album(self, album: int, change: Callable[[Album], Album]) -> None:
        for before in self._catalogue.albums():
            if before.id == album and change(before) != before:
                self._catalogue.save_album(change(before))
                self._record(self._catalogue.save_album, before, change(before))

    def strokes(self, album: int) -> dict[bytes, list[Stroke]]:
        return {
            digest: [Stroke(s, r, tuple(map(tuple, points))) for s, r, points in json.loads(text)]
            for digest, text in self._catalogue.strokes(album).items()
        }

    def add_stroke(self, album: int, row: int, stroke: Stroke | None) -> None:
        """None takes all of the photo's strokes away."""
        (digest,) = self._identify([row])
        path = self._unkept[digest] = self._table.paths[row]

        def save(strokes: Sequence[Stroke]) -> None:
            text = json.dumps([astuple(each) for each in strokes]) if strokes else None
            self._catalogue.save_strokes(album, digest, path, text)

        before = self.strokes(album).get(digest, [])
        after = [*before, stroke] if stroke else []
        save(after)
        self._record(save, before, after)

    def undo(self) -> None:
        if self.done:
            self.done[-1].undo()
            self.undone.append(self.done.pop())

    def redo(self) -> None:
        if self.undone:
            self.undone[-1].redo()
            self.done.append(self.undone.pop())

    def keep_examples(self) -> None:
        """The part of answering that nobody has to wait for."""
        photos, self._unkept = self._unkept, {}
        if photos:
            keep_traces(self._catalogue, self._cache, photos)
            keep_pictures(self._catalogue, self._cache, photos)

    def _newest(self) -> int:
        return max((album.id for album in self._catalogue.albums()), default=0)

    def _answer(self, rows: Iterable[int], edit: Callable[[Marks], Marks]) -> None:
        self._edit(rows, lambda _, marks: edit(marks))

    def _edit(self, rows: Iterable[int], edit: Callable[[int, Marks], Marks]) -> None:
        row_of = self._identify([int(row) for row in rows])
        if not row_of:
            return
        photos = {digest: self._table.paths[row] for digest, row in row_of.items()}

        def apply(change: Callable[[bytes, Marks], Marks]) -> dict[bytes, tuple[Marks, Marks]]:
            changes = self._catalogue.change(photos, change)
            self._table.set_marks({digest: after for digest, (_, after) in changes.items()})
            return changes

        changes = apply(lambda digest, marks: edit(row_of[digest], marks))
        self._table.urgent.extend(islice(row_of.values(), CLICKED))
        self._unkept |= photos

        def restore(side: int, digest: bytes, now: Marks) -> Marks:
            """Only what this step changed: the rest may since have been changed elsewhere."""
            wanted, other = changes[digest][side], changes[digest][1 - side]
            if wanted.never_share != other.never_share:
                return replace(now, never_share=wanted.never_share)
            return now if wanted == other else replace(wanted, never_share=now.never_share)

        if any(before != after for before, after in changes.values()):
            self._record(lambda side: apply(partial(restore, side)), 0, 1)

    def _identify(self, rows: list[int]) -> dict[bytes, int]:
        """Photos that the scan has not reached are hashed now."""
        table, trouble, found, unread = self._table, None, {}, []
        for row in rows:
            try:
                if (digest := table.digests[row]) is None:
                    unread.append(trace := trace_of(table.paths[row]))
                    table.identify([row], [digest := trace.digest])
                found[digest] = row
            except Unreadable as error:
                table.fail(row, error.reason, passing=error.passing)
                trouble = failure(table.paths[row], error.reason)
        if trouble and not found:
            raise trouble
        if unread:
            introduce(self._catalogue, self._cache, unread)
        return found

    def _record(self, save: Callable[[T], object], before: T, after: T) -> None:
        self.done.append(Step(partial(save, before), partial(save, after)))
        self.undone.clear()
