"""The files of the open folders, as columns. A row keeps its number for as long as the table."""

import os
from collections import deque
from collections.abc import Callable, Container, Iterable, Mapping, Sequence, Set
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from photosorter.library.model import noted_facts
from photosorter.library.model.columns import COLUMNS, TRAITS, Mask, PhotoColumns, Rows
from photosorter.library.model.local_clock import local_clock
from photosorter.photos.finding.walk import PhotoFile
from photosorter.store.records import Marks, Note, Remembered

__all__ = ["MarksIds", "Mask", "PhotoTable", "Rows"]

MarksIds = NDArray[np.int32]
"""For each row, an index into `PhotoTable.distinct_marks()`."""
BLANK = Marks()


class Snapshot(NamedTuple):
    """Some columns at one moment, and so of one length even while a scan adds rows."""

    same: Rows
    shown: Mask
    marks_ids: MarksIds
    ratings: NDArray[np.int8]


class PhotoTable(PhotoColumns):
    """Any thread may use it. During a scan, each mask may be longer than the one before."""

    def __init__(self) -> None:
        super().__init__()
        self._retry: set[int] = set()
        self._urgent: deque[int] = deque()
        self._distinct_marks = {BLANK: 0}
        self._marks: dict[bytes, Marks] = {}
        self._revision = 0

    def snapshot(self) -> Snapshot:
        with self._lock:
            same = self._columns["same"].copy()
            return Snapshot(same, self.shown(), self.marks_ids(), self._columns["stars"][same])

    # The owner's marks

    def marks(self, row: int) -> Marks:
        return self.marks_of(self.digests[row] or b"")

    def marks_of(self, digest: bytes) -> Marks:
        return self._marks.get(digest, BLANK)

    def marks_ids(self) -> MarksIds:
        columns = self._columns
        return np.asarray(columns["marks"][columns["same"]])

    def distinct_marks(self) -> list[Marks]:
        """It only grows, so it covers any `marks_ids` that were taken before it."""
        with self._lock:
            return list(self._distinct_marks)

    def set_marks(self, marks: Mapping[bytes, Marks]) -> None:
        with self._lock:
            self._marks.update(marks)
            self._revision += bool(marks)
            self._note(marks)

    def replace_marks(self, read: Callable[[], Mapping[bytes, Marks]]) -> bool:
        """Every other photo has none. Returns whether anything changed."""
        while True:
            # Reading may be slow, so it holds no lock, and starts over if an answer comes in.
            revision, marks, held = self._revision, read(), self._marks.copy()
            changes = {
                digest: new
                for digest in marks.keys() | held.keys()
                if (new := marks.get(digest, BLANK)) != held.get(digest, BLANK)
            }
            with self._lock:
                if revision == self._revision:
                    self.set_marks(changes)
                    return bool(changes)

    def _note(self, marks: Mapping[bytes, Marks]) -> None:
        distinct, ids, turns = self._distinct_marks, self._columns["marks"], self._columns["turn"]
        for digest, each in marks.items():
            if (row := self._row_of_digest.get(digest)) is not None:
                ids[row], turns[row] = distinct.setdefault(each, len(distinct)), each.turn

    # What a scan asks and tells

    def hurry(self, rows: Iterable[int]) -> None:
        """Have a running scan take these rows next."""
        self._urgent.extend(rows)

    def take_hurried(self) -> list[int]:
        return [self._urgent.popleft() for _ in range(len(self._urgent))]

    def analysed(self) -> Mask:
        """The readable files whose photos need no more analysis."""
        with self._lock:
            return np.asarray(self._columns["analysed"][self._columns["same"]] & self.readable())

    def hopeful(self) -> Rows:
        """The files that are readable, or whose trouble may pass. The newest come first."""
        with self._lock:
            columns, hopeful = self._columns, self.readable()
            hopeful[list(self._retry)] = True
        rows = np.flatnonzero(hopeful & columns["present"])
        return rows[np.argsort(-columns["mtime_ns"][rows], kind="stable")]

    def add_remembered(self, stored: Remembered) -> None:
        """Files that are not yet in the table, as the cache last saw them."""
        with self._lock:
            new = ~np.fromiter(map(self._row_of_path.__contains__, stored.paths), bool)
            row_of = np.full(len(new), -1)
            stamps = np.asarray(stored.stamps, np.int64)[:, new]
            added = self._add_columns(list(compress(stored.paths, new.tolist())), stamps)
            row_of[new] = np.arange(added.start, added.stop)
            rows, digests, traits = row_of[stored.read], stored.digests, stored.traits
            if not new.all():
                rows, wanted = rows[rows >= 0], (rows >= 0).tolist()
                digests = list(compress(digests, wanted))
                traits = {name: list(compress(values, wanted)) for name, values in traits.items()}
            self.describe(self.identify(rows.tolist(), digests), traits)
            for place, problem in stored.problems.items():
                if row_of[place] >= 0:
                    self.fail(int(row_of[place]), problem)

    def keep_only_under(self, roots: Sequence[str]) -> None:
        inside = tuple(os.path.join(root, "") for root in roots)
        with self._lock:
            self._remove(
                [r for path, r in self._row_of_path.items() if not path.startswith(inside)]
            )

    def set_files(self, files: Mapping[str, PhotoFile], failed: Mapping[str, str]) -> list[int]:
        """Make these the files that are present. Returns the rows of changed and lost ones."""
        sizes, mtimes, ctimes = (self._columns[name].tolist() for name in PhotoFile._fields[1:4])
        gone = [
            row
            for path, row in self._row_of_path.items()
            if files.get(path) != (path, sizes[row], mtimes[row], ctimes[row])
        ]
        with self._lock:
            self._remove(gone)
            self._add([file for path, file in files.items() if path not in self._row_of_path])
            for path in failed.keys() & files.keys():
                self.fail(self._row_of_path[path], failed[path])
        return gone

    def set_examples_away(self, paths: Mapping[bytes, str]) -> None:
        """The answered photos that are in no open folder, and where each was last seen."""
        with self._lock:
            strangers = [digest for digest in paths if digest not in self._row_of_digest]
            files = [PhotoFile(paths[digest], 0, 0, 0) for digest in strangers]
            self.identify(self._add(files, present=False), strangers)
            self._columns["example"] = False
            self._columns["example"][[self._row_of_digest[digest] for digest in paths]] = True

    def identify(self, rows: Sequence[int], digests: Sequence[bytes]) -> Rows:
        """Say which photos these files hold. Returns the photos' first rows."""
        with self._lock:
            for row, digest in zip(rows, digests, strict=True):
                self.digests[row] = digest
            same = np.fromiter(map(self._row_of_digest.setdefault, digests, rows), np.intp)
            self._columns["same"][list(rows)] = same
            self._columns["rank"][same] = np.array(digests, "S8").view(">u8")
            self._note({digest: self._marks[digest] for digest in self._marks.keys() & digests})
            return same

    def describe(self, rows: Rows, traits: Mapping[str, Sequence[Any]]) -> None:
        """For each of `TRAITS`, its value for each of these photos."""
        with self._lock:
            for name in TRAITS[:-1]:
                self._columns[name][rows] = np.array(traits[name], COLUMNS[name])
            self._framings.analysed_with(rows.tolist(), traits["framings"])
            noted_facts.settle(self._columns, rows)

    def set_notes(self, notes: Mapping[int, Note]) -> None:
        with self._lock:
            rows, columns = list(notes), self._columns
            columns["noted"][rows] = True
            columns["noted_date"][rows] = np.array([n.dated for n in notes.values()], float)
            columns["noted_source"][rows] = [note.date_source for note in notes.values()]
            columns["noted_rating"][rows] = [note.rating for note in notes.values()]
            self._framings.note(rows, [note.framings for note in notes.values()])
            noted_facts.settle(self._columns, self.same(rows))

    def framed_otherwise(self) -> list[int]:
        """The shown files of photos that were analysed with other framings than they have now."""
        with self._lock:
            shown = self.shown_as()[self._framings.outdated()]
            return [row for row in shown.tolist() if row >= 0 and self.size(row) != (0, 0)]

    def renew(self, rows: Sequence[int]) -> None:
        """Give all the files of these photos new rows, since their pictures have changed."""
        with self._lock:
            columns = self._columns
            old = np.flatnonzero(np.isin(columns["same"], self.same(rows)) & self.readable())
            copies, files = columns[old], [self.file(row) for row in old.tolist()]
            framings = self._framings.noted(old.tolist())
            self._remove(old.tolist())
            new = self._add(files)
            self._columns[new.start :] = copies
            self._columns["example"][new.start :] = False
            self.digests[new.start :] = [self.digests[row] for row in old.tolist()]
            self._framings.note(new, framings)
            noted_facts.settle(self._columns, self.same(new))

    def add_analysed(self, rows: Rows) -> None:
        with self._lock:
            self._columns["analysed"][rows] = True

    def set_analysed(self, digests: Container[bytes], while_away: Set[bytes]) -> None:
        """These photos and no others. Those `while_away` count only while they are not shown."""
        with self._lock:
            self._columns["analysed"] = [digest in digests for digest in self.digests]
            if known := while_away & self._row_of_digest.keys():
                rows = np.array([self._row_of_digest[digest] for digest in known])
                self.add_analysed(rows[self.shown_as()[rows] < 0])

    def fail(self, row: int, problem: str, *, passing: bool = False) -> None:
        with self._lock:
            self._problems[row] = problem
            self._columns["failed"][row] = True
            (self._retry.add if passing else self._retry.discard)(row)

    def recover(self, row: int) -> None:
        with self._lock:
            self._problems.pop(row, None)
            self._retry.discard(row)
            self._columns["failed"][row] = False

    def _add(self, files: Sequence[PhotoFile], *, present: bool = True) -> range:
        stamps = [[file[at] for file in files] for at in (1, 2, 3)]
        return self._add_columns([file.path for file in files], np.array(stamps, np.int64), present)

    def _add_columns(
        self, paths: list[str], stamps: NDArray[np.int64], present: bool = True
    ) -> range:
        """`stamps` has a line for each of a `PhotoFile`'s numbers."""
        rows, folders = range(len(self._columns), len(self._columns) + len(paths)), self._folders
        new = np.zeros(len(paths), COLUMNS)
        new["size"], new["mtime_ns"], new["ctime_ns"] = stamps
        new["present"], new["same"] = present, np.arange(rows.start, rows.stop)
        new["taken"] = new["dated"] = new["camera_time"] = np.nan
        new["written"] = local_clock(new["mtime_ns"] / 1e9)
        new["folder"] = [folders.setdefault(p[: p.rfind(os.sep) + 1], len(folders)) for p in paths]
        self.paths += paths
        self.digests += [None] * len(paths)
        self._columns = np.concatenate([self._columns, new]) if rows.start else new
        if present:
            self._row_of_path.update(zip(paths, rows, strict=True))
        return rows

    def _remove(self, rows: list[int]) -> None:
        self._columns["present"][rows] = False
        for row in rows:
            del self._row_of_path[self.paths[row]]
            self._problems.pop(row, None)
        self._framings.note(rows, [""] * len(rows))
        noted_facts.settle(self._columns, self.same(rows))
