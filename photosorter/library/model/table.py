"""The files of the open folders, as columns. A row keeps its number for as long as the table."""

import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.photos.finding.walk import PhotoFile
from photosorter.store.records import Marks, Trace

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Kinds = NDArray[np.int32]
"""For each row, an index into `PhotoTable.kinds_of_marks`."""

# Identical files are one photo. What is true of the photo is kept on its first row, `same`.
COLUMNS = np.dtype(
    [
        ("size", "i8"),
        ("mtime_ns", "i8"),
        ("ctime_ns", "i8"),
        ("present", "?"),  # in an open folder, as far as is known
        ("failed", "?"),
        ("same", "i8"),
        ("rank", "u8"),  # the start of the digest: an order that no name or place can change
        ("example", "?"),  # answered, so it teaches even when it is not present
        ("analysed", "?"),
        ("marks", "i4"),  # an index into `kinds_of_marks`
        ("width", "i4"),
        ("height", "i4"),
        ("taken", "f8"),
        ("sharpness", "f4"),
        ("fingerprint", "V16"),
    ],
    align=True,
)
TRAITS = ["width", "height", "taken", "sharpness", "fingerprint"]
BLANK = Marks()


class PhotoTable:
    """Any thread may read it. Writers hold `lock`, because growing replaces `columns`."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.paths: list[str] = []
        self.digests: list[bytes | None] = []
        self.columns: NDArray[Any] = np.zeros(0, COLUMNS)
        self.row_of_path: dict[str, int] = {}
        self.row_of_digest: dict[bytes, int] = {}
        self.problems: dict[int, str] = {}
        self.retry: set[int] = set()
        """Failed rows whose trouble may pass."""
        self.urgent: deque[int] = deque()
        """Rows that a running scan should take next."""
        self.kinds_of_marks = {BLANK: 0}
        self._marks: dict[bytes, Marks] = {}

    def file(self, row: int) -> PhotoFile:
        return PhotoFile(self.paths[row], *self.columns[row].item()[:3])

    def photo(self, row: int) -> Any:
        """The columns of the photo that a row's file holds."""
        return self.columns[self.columns["same"][row]]

    def traces(self, rows: Sequence[int]) -> Iterator[Trace]:
        """Of those rows that have been read."""
        columns = self.columns
        prints = columns["fingerprint"][columns["same"][list(rows)]].tolist()
        for row, fingerprint in zip(rows, prints, strict=True):
            if digest := self.digests[row]:
                yield Trace(digest, self.paths[row], fingerprint)

    def marks(self, row: int) -> Marks:
        return self.marks_of(self.digests[row] or b"")

    def marks_of(self, digest: bytes) -> Marks:
        return self._marks.get(digest, BLANK)

    def add(self, files: Sequence[tuple[Any, ...]], *, present: bool = True) -> range:
        """Each starts with the fields of a `PhotoFile`."""
        with self.lock:
            rows = range(len(self.columns), len(self.columns) + len(files))
            new = np.zeros(len(files), COLUMNS)
            for index, name in enumerate(PhotoFile._fields[1:], 1):
                new[name] = [file[index] for file in files]
            new["present"], new["same"], new["taken"] = present, np.array(rows), np.nan
            self.paths += [file[0] for file in files]
            self.digests += [None] * len(files)
            if present:
                self.row_of_path.update(zip(self.paths[rows.start :], rows, strict=True))
            self.columns = np.concatenate([self.columns, new])
            return rows

    def remove(self, rows: Sequence[int]) -> None:
        with self.lock:
            self.columns["present"][list(rows)] = False
            for row in rows:
                del self.row_of_path[self.paths[row]]
                self.problems.pop(row, None)

    def identify(self, rows: Sequence[int], digests: Sequence[bytes]) -> Rows:
        """Say which photos these files hold. Returns the photos' first rows."""
        with self.lock:
            for row, digest in zip(rows, digests, strict=True):
                self.digests[row] = digest
            same = np.fromiter(map(self.row_of_digest.setdefault, digests, rows), np.intp)
            self.columns["same"][list(rows)] = same
            self.columns["rank"][same] = [int.from_bytes(each[:8]) for each in digests]
            self._note({digest: self._marks[digest] for digest in digests if digest in self._marks})
            return same

    def describe(self, rows: Rows, traits: Sequence[Sequence[Any]]) -> None:
        """Each photo's width, height, taken, sharpness and fingerprint."""
        with self.lock:
            for index, name in enumerate(TRAITS):
                values = [each[index] for each in traits]
                self.columns[name][rows] = np.array(values, COLUMNS[name])

    def fail(self, row: int, problem: str, *, passing: bool = False) -> None:
        with self.lock:
            self.problems[row] = problem
            self.columns["failed"][row] = True
            if passing:
                self.retry.add(row)

    def recover(self, row: int) -> None:
        with self.lock:
            self.problems.pop(row, None)
            self.retry.discard(row)
            self.columns["failed"][row] = False

    def set_marks(self, marks: Mapping[bytes, Marks]) -> None:
        with self.lock:
            self._marks.update(marks)
            self._note(marks)

    def replace_marks(self, marks: dict[bytes, Marks]) -> bool:
        """Every other photo has none. Returns whether anything changed."""
        with self.lock:
            differ = marks.keys() | self._marks.keys()
            changes = {d: new for d in differ if (new := marks.get(d, BLANK)) != self.marks_of(d)}
            self.set_marks(changes)
            return bool(changes)

    def _note(self, marks: Mapping[bytes, Marks]) -> None:
        kinds, column = self.kinds_of_marks, self.columns["marks"]
        for digest, each in marks.items():
            if (row := self.row_of_digest.get(digest)) is not None:
                column[row] = kinds.setdefault(each, len(kinds))

    def kinds(self) -> Kinds:
        columns = self.columns
        return np.asarray(columns["marks"][columns["same"]])

    def readable(self) -> Mask:
        return np.asarray(self.columns["present"] & ~self.columns["failed"])

    def shown_as(self) -> Rows:
        """For each row, the first readable file of the same photo; -1 if there is none."""
        with self.lock:
            same, rows = self.columns["same"], np.flatnonzero(self.readable())[::-1]
            first = np.full(len(same), -1)
            first[same[rows]] = rows
            return np.asarray(first[same], np.intp)

    def shown(self) -> Mask:
        """One readable file for each photo."""
        shown_as = self.shown_as()
        return np.asarray(shown_as == np.arange(len(shown_as)))

    def to_learn_from(self) -> Rows:
        """First rows of the analysed photos that are present or answered, in digest order."""
        with self.lock:
            wanted = self.columns["example"].copy()
            wanted[self.columns["same"][self.readable()]] = True
            rows = np.flatnonzero(wanted & self.columns["analysed"])
            ranks = self.columns["rank"][rows]
        return rows[np.argsort(ranks)]

    def dates(self, rows: Rows) -> NDArray[np.float64]:
        """When each was taken, by the local clock; failing that, when its file was written."""
        columns = self.columns
        taken = columns["taken"][columns["same"][rows]]
        written = columns["mtime_ns"][rows] / 1e9 + time.localtime().tm_gmtoff
        return np.asarray(np.where(np.isnan(taken), written, taken))
