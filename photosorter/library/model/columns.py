"""What is known of each file of the open folders, as columns, and the ways to ask for it."""

import os
import threading
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.library.model import noted_facts
from photosorter.photos.finding.walk import PhotoFile
from photosorter.photos.framing import Framings
from photosorter.store.records import Trace, Traits

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
"""One truth value for each row."""
SomeRows = Rows | Sequence[int]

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
# The shape of a photo that is not yet read: most turn out to have it, so few tiles move.
USUAL_ASPECT = 4 / 3


class PhotoColumns:
    """The reading half of a `PhotoTable`."""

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
