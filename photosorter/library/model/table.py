"""The files of the open folders, as columns. A row keeps its number for as long as the table."""

import os
import threading
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence, Set
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from photosorter.library.model import noted_facts
from photosorter.library.model.local_clock import local_clock
from photosorter.photos.finding.walk import PhotoFile
from photosorter.photos.framing import Framings
from photosorter.store.records import Marks, Note, Remembered, Trace, Traits

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
"""One truth value for each row."""
SomeRows = Rows | Sequence[int]
MarksIds = NDArray[np.int32]
"""For each row, an index into `PhotoTable.distinct_marks()`."""

# Identical files are one photo. What is true of the photo is kept on its first row, `same`.
COLUMNS = np.dtype(
    [
        ("size", "i8"),
        ("mtime_ns", "i8"),
        ("ctime_ns", "i8"),
        ("written", "f8"),  # the file's time, by the local clock
        ("folder", "i4"),  # an index into `_folders`
        ("present", "?"),  # in an open folder, as far as is known
        ("failed", "?"),
        ("same", "i8"),
        ("rank", "u8"),
        ("example", "?"),  # answered, so it teaches even when it is not present
        ("analysed", "?"),
        ("marks", "i4"),  # an index into `_distinct_marks`
        ("turn", "i1"),
        ("width", "i4"),
        ("height", "i4"),
        ("camera_time", "f8"),
        ("dated", "f8"),
        ("date_source", "i1"),
        ("rating", "i1"),
        ("noted", "?"),  # this file has a `Note`, which the next three are from
        ("noted_date", "f8"),
        ("noted_source", "i1"),
        ("noted_rating", "i1"),
        ("taken", "f8"),  # these two follow from those: see `noted_facts`
        ("stars", "i1"),
        ("cropped", "?"),
        ("shows_too_much", "?"),
        ("plays_anywhere", "?"),
        ("duration", "f8"),
        ("moment", "f8"),
        ("sharpness", "f4"),
        ("fingerprint", "V16"),
    ],
    align=True,
)
TRAITS = [name for name in Traits._fields if name in (COLUMNS.names or ())] + ["framings"]
"""The traits that the table holds too. All but the last have a column of their name."""
BLANK = Marks()
# The shape of a photo that is not yet read: most turn out to have it, so few tiles move.
USUAL_ASPECT = 4 / 3


class Snapshot(NamedTuple):
    """Some columns at one moment, and so of one length even while a scan adds rows."""

    same: Rows
    shown: Mask
    marks_ids: MarksIds
    ratings: NDArray[np.int8]


class PhotoTable:
    """Any thread may use it. During a scan, each mask may be longer than the one before."""

    def __init__(self) -> None:
        self.paths: list[str] = []
        self.digests: list[bytes | None] = []
        # Writers hold it, because growing replaces the columns.
        self._lock = threading.RLock()
        self._columns: NDArray[Any] = np.zeros(0, COLUMNS)
        self._row_of_path: dict[str, int] = {}
        self._row_of_digest: dict[bytes, int] = {}
        self._folders: dict[str, int] = {}
        self._problems: dict[int, str] = {}
        self._framings = noted_facts.PhotoFramings(self.same)
        self._retry: set[int] = set()
        self._urgent: deque[int] = deque()
        self._distinct_marks = {BLANK: 0}
        self._marks: dict[bytes, Marks] = {}
        self._revision = 0

    # Finding rows

    def row_at(self, path: str) -> int | None:
        """The row of a file that is present."""
        return self._row_of_path.get(path)

    def row_of(self, digest: bytes) -> int | None:
        """The first row of a photo, present or not."""
        return self._row_of_digest.get(digest)

    def same(self, rows: SomeRows) -> Rows:
        """The first rows of the photos that these files hold."""
        return np.asarray(self._columns["same"][rows], np.intp)

    def readable(self) -> Mask:
        columns = self._columns
        return np.asarray(columns["present"] & ~columns["failed"])

    def shown_as(self) -> Rows:
        """For each row, the first readable file of the same photo; -1 if there is none."""
        with self._lock:
            same, rows = self._columns["same"], np.flatnonzero(self.readable())[::-1]
            first = np.full(len(same), -1)
            first[same[rows]] = rows
            return np.asarray(first[same], np.intp)

    def shown(self) -> Mask:
        """One readable file for each photo."""
        shown_as = self.shown_as()
        return np.asarray(shown_as == np.arange(len(shown_as)))

    def examples_away(self) -> Mask:
        """First rows of the answered photos that are in no open folder."""
        return np.array(self._columns["example"])

    def to_learn_from(self) -> Rows:
        """First rows of the analysed photos that are present or answered, in digest order."""
        with self._lock:
            wanted = self.examples_away()
            wanted[self._columns["same"][self.readable()]] = True
            rows = np.flatnonzero(wanted & self._columns["analysed"])
        return rows[np.argsort(self.ranks(rows))]

    def snapshot(self) -> Snapshot:
        with self._lock:
            same = self._columns["same"].copy()
            return Snapshot(same, self.shown(), self.marks_ids(), self._columns["stars"][same])

    # Folders

    def under(self, folder: str) -> Mask:
        """The files that are present in this folder, or in any below it."""
        inside = os.path.join(folder, "")
        with self._lock:
            columns, folders = self._columns, list(self._folders)
        chosen = np.array([each.startswith(inside) for each in folders], bool)
        return np.asarray(chosen[columns["folder"]] & columns["present"])

    def folders(self, rows: SomeRows) -> dict[str, int]:
        """The folders that directly hold these files, and how many of them each holds."""
        with self._lock:
            columns, folders = self._columns, list(self._folders)
        counts = np.bincount(columns["folder"][rows], minlength=len(folders)).tolist()
        return {os.path.dirname(f): n for f, n in zip(folders, counts, strict=True) if n}

    # What is known of a row

    def file(self, row: int) -> PhotoFile:
        return PhotoFile(self.paths[row], *self._columns[row].item()[:3])

    def problem(self, row: int) -> str | None:
        """Why a file gave no picture."""
        return self._problems.get(row)

    def problems(self) -> dict[int, str]:
        return self._problems.copy()

    def size(self, row: int, *, turned: bool = True) -> tuple[int, int]:
        """Width and height, as the owner `turned` it or else as its file is. Zeros until read."""
        width, height = self.sizes([row], turned=turned)[0].tolist()
        return width, height

    def sizes(self, rows: SomeRows, *, turned: bool = True) -> NDArray[np.int32]:
        """(rows, 2): each one's `size`."""
        sizes = np.stack([self._of_photos(name, rows) for name in ("width", "height")], axis=1)
        sideways = (self._of_photos("turn", rows) % 2 == 1) & turned
        return np.where(sideways[:, None], sizes[:, ::-1], sizes)

    def aspects(self, rows: SomeRows) -> NDArray[np.float64]:
        """Width over height, as each is shown."""
        widths, heights = self.sizes(rows).T
        return np.where(heights > 0, widths / np.maximum(heights, 1), USUAL_ASPECT)

    def taken(self, rows: SomeRows) -> NDArray[np.float64]:
        """The local clock, as seconds since 1970 as if it were UTC. NaN where it is not known."""
        return self._of_photos("taken", rows)

    def camera_times(self, rows: SomeRows) -> NDArray[np.float64]:
        """`taken`, but only by the camera's own word, which is exact enough to tell a burst."""
        return self._of_photos("camera_time", rows)

    def without_camera_time(self, rows: SomeRows) -> Rows:
        """Those of the rows that have been read, and hold none."""
        lacking = np.isnan(self.camera_times(rows)) & (self._of_photos("width", rows) > 0)
        return np.asarray(rows, np.intp)[lacking]

    def framings(self, row: int) -> Framings:
        """The turns and crops in the sidecars of all of a photo's files."""
        with self._lock:
            return self._framings.of(row)

    def cropped(self, rows: SomeRows) -> Mask:
        """For each of the rows, whether its file holds more than is shown."""
        return self._of_photos("cropped", rows)

    def shows_too_much(self, rows: SomeRows) -> Mask:
        """For each of the rows, whether an editor's crop could not be applied to it."""
        return self._of_photos("shows_too_much", rows)

    def durations(self, rows: SomeRows) -> NDArray[np.float64]:
        """In seconds: more than 0 for a video that has been read, and otherwise 0."""
        return self._of_photos("duration", rows)

    def count_videos(self) -> int:
        """Of those that are shown."""
        return int(np.count_nonzero(self.durations(np.flatnonzero(self.shown()))))

    def moments(self, rows: SomeRows) -> NDArray[np.float64]:
        """When in each video the frame is that stands for it."""
        return self._of_photos("moment", rows)

    def plays_anywhere(self, rows: SomeRows) -> Mask:
        return self._of_photos("plays_anywhere", rows)

    def dates(self, rows: SomeRows) -> NDArray[np.float64]:
        """When each was `taken`; failing that, when its file was written."""
        taken = self.taken(rows)
        return np.where(np.isnan(taken), self._columns["written"][rows], taken)

    def approximate(self, rows: SomeRows) -> Mask:
        """For each of the rows, whether its date is only its file's time."""
        return np.asarray(np.isnan(self.taken(rows)))

    def sharpness(self, rows: SomeRows) -> NDArray[np.float32]:
        return self._of_photos("sharpness", rows)

    def ranks(self, rows: SomeRows) -> NDArray[np.uint64]:
        """The start of each digest: an order that no name or place can change."""
        return self._of_photos("rank", rows)

    def traces(self, rows: Sequence[int]) -> Iterator[Trace]:
        """Of those rows that have been read."""
        prints = self._of_photos("fingerprint", rows).tolist()
        for row, fingerprint in zip(rows, prints, strict=True):
            if digest := self.digests[row]:
                yield Trace(digest, self.paths[row], fingerprint)

    def _of_photos(self, name: str, rows: SomeRows) -> NDArray[Any]:
        columns = self._columns
        return np.asarray(columns[name][columns["same"][rows]])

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
