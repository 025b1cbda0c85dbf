"""Where each album's subject is in a photo, and the crop that follows from it."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from photosorter.errors import PhotoSorterError
from photosorter.learn.albums.answers import Verdict
from photosorter.learn.subject import crop
from photosorter.learn.subject.masks import learn_subject
from photosorter.learn.subject.strokes import Stroke
from photosorter.learn.vectors import Floats
from photosorter.library.analysis.analyser import Analyser
from photosorter.library.analysis.pictures import Pictures
from photosorter.library.model.sorting import Sorting
from photosorter.library.model.table import PhotoTable, Rows
from photosorter.photos.read import Unreadable, digest
from photosorter.store.cache import Cache

# Each photo on either side costs a run of the network before the first mask can show.
EACH_SIDE = 8
SHAPES = {"free": None, "square": 1.0, "4:5": 0.8}
_Painter = Callable[[int], Floats | None]
"""From a photo's first row to a heat map over the picture as its file is."""


class Subjects:
    def __init__(
        self,
        table: PhotoTable,
        cache: Cache,
        analyser: Analyser,
        pictures: Pictures,
        strokes: Callable[[int], dict[bytes, list[Stroke]]],
    ) -> None:
        """`strokes` gives an album's, by the digests of their photos."""
        self._table, self._analyser, self._strokes = table, analyser, strokes
        self._lock = threading.Lock()
        self._cache = cache
        self._learned: dict[int, tuple[object, _Painter | None]] = {}
        self._patches = lru_cache(maxsize=5 * EACH_SIDE)(partial(_patches, analyser, pictures))

    @property
    def available(self) -> bool:
        return self._analyser.method.weights is not None  # only networks describe patches

    def finder(self, sorting: Sorting, albums: Sequence[int]) -> "SubjectFinder":
        """Learn, or recall, what the subjects of these albums look like."""
        if not self.available:
            name = self._analyser.method.name
            raise PhotoSorterError(f"The {name} method cannot find subjects; the network can.")
        with self._lock:
            for album in albums:
                self._learn(sorting, album)
            found = {album: each for album in albums if (each := self._learned[album][1])}
        return SubjectFinder(sorting, self._table, found, self._painter("people", "", self._people))

    def cover_focus(self, sorting: Sorting, row: int, album: int) -> tuple[float, float]:
        """Found once and kept, so that opening the window runs no network."""
        key = f"{self._analyser.key}-cover-{album}-{self._table.marks(row).turn}"
        photo = self._table.digests[row] or b""
        if not (stored := self._cache.vectors(key, [photo]).get(photo)):
            stored = np.array(self.finder(sorting, [album]).focus(row, album)).tobytes()
            self._cache.save_vector(key, photo, stored)
        across, down = np.frombuffer(stored).tolist()
        return across, down

    def _people(self, patches: Floats) -> Floats:
        people = self._analyser.encoder().people
        return people(patches) if people else np.zeros(patches.shape[:2], np.float32)

    def _painter(self, name: str, lesson: object, paint: Callable[[Floats], Floats]) -> _Painter:
        """Its heat maps are kept in the cache, so that exporting again runs no network."""
        key, tag = f"{self._analyser.key}-{name}", digest(repr(lesson).encode())[:8]

        def heat(row: int) -> Floats | None:
            photo = self._table.digests[row] or b""
            stored = self._cache.vectors(key, [photo]).get(photo, b"")
            if not stored.startswith(tag):
                if (patches := self._patches(row)) is None:
                    return None
                levels = np.rint(255 * paint(patches)).astype(np.uint8)
                stored = tag + len(levels).to_bytes(2) + levels.tobytes()
                self._cache.save_vector(key, photo, stored)
            lines, levels = int.from_bytes(stored[8:10]), np.frombuffer(stored[10:], np.uint8)
            return np.asarray(levels.reshape(lines, -1) / np.float32(255), np.float32)

        return heat

    def _learn(self, sorting: Sorting, album: int) -> None:
        strokes = sorted(self._strokes(album).items())
        marked = [(row, s) for d, s in strokes if (row := self._table.row_of(d)) is not None]
        verdicts = sorting.verdicts[:, sorting.column(album)]
        inside = self._pick(sorting, album, verdicts == Verdict.IN)
        outside = self._pick(sorting, album, verdicts == Verdict.OUT)
        lesson = marked, inside, outside
        if album not in self._learned or self._learned[album][0] != lesson:
            subject = learn_subject(
                [(p, s) for row, s in marked if (p := self._patches(row)) is not None],
                [p for row in inside if (p := self._patches(row)) is not None],
                [p for row in outside if (p := self._patches(row)) is not None],
            )
            named = strokes, [[self._table.digests[r] for r in rows] for rows in (inside, outside)]
            painter = self._painter(f"subject-{album}", named, subject.mask) if subject else None
            self._learned[album] = lesson, painter

    def _pick(self, sorting: Sorting, album: int, among: NDArray[np.bool_]) -> list[int]:
        """Answers first, in an order that changes little as guesses do, so crops stay put."""
        rows: Rows = self._table.to_learn_from()
        rows = rows[rows < len(among)]
        rows = rows[among[rows] & sorting.judged[rows]]
        order = np.argsort(~sorting.examples(album)[rows], kind="stable")
        return [int(row) for row in rows[order[:EACH_SIDE]]]


def _patches(analyser: Analyser, pictures: Pictures, row: int) -> Floats | None:
    """Of the picture as its file is, like the strokes, so that turning it changes nothing."""
    patches = analyser.encoder().patches
    try:
        return patches(pictures.small(row, turned=False)) if patches else None
    except Unreadable:
        return None


@dataclass(frozen=True)
class SubjectFinder:
    """Some albums' subjects as they were learned at one moment. Safe in the pool."""

    _sorting: Sorting
    _table: PhotoTable
    _subjects: dict[int, _Painter]
    _people: _Painter

    def mask(self, row: int, album: int) -> Floats | None:
        """(rows, columns) from 0 to 1, over the whole picture as the owner turned it."""
        return self._heat(row, self._subjects[album]) if album in self._subjects else None

    def focus(self, row: int, album: int) -> tuple[float, float]:
        mask = self.mask(row, album)
        return (0.5, 0.5) if mask is None else crop.focus(mask)

    def box(self, row: int, album: int, shape: str) -> crop.Box | None:
        """The crop for an album, which also keeps people and the subjects of its other albums."""
        own, (width, height) = self.mask(row, album), self._table.size(row)
        if own is None or not width:
            return None
        verdicts = zip(self._sorting.albums, self._sorting.verdicts[row], strict=True)
        others = [self.mask(row, a.id) for a, v in verdicts if a.id != album and v != Verdict.OUT]
        masks = [own, *(mask for mask in others if mask is not None)]
        return crop.crop_box(masks, width, height, SHAPES[shape], self._heat(row, self._people))

    def _heat(self, row: int, painter: _Painter) -> Floats | None:
        heat = painter(int(self._table.same([row])[0]))
        return None if heat is None else np.rot90(heat, -self._table.marks(row).turn).copy()
