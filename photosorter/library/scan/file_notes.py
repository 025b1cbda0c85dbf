"""What sidecars and names say of each file. Traits, in contrast, belong to the photo."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from photosorter.library.model.local_clock import as_seconds
from photosorter.library.model.table import PhotoTable
from photosorter.photos.finding.sidecars import Sidecar
from photosorter.photos.finding.walk import Skipped
from photosorter.photos.framing import as_text
from photosorter.store.cache import BATCH, Cache
from photosorter.store.records import NO_RATING, Note

_TRY_AGAIN = "?"  # a stamp that no sidecars have


class FileNotes:
    """Only files with sidecars, or without a camera's date, have a note. Others cost nothing."""

    def __init__(self, table: PhotoTable, cache: Cache) -> None:
        self._table, self._cache = table, cache
        self._notes: dict[str, Note] = {}
        self._generation = cache.generation

    def recall(self, root: str) -> None:
        remembered = self._cache.notes_under(root)
        self._notes |= remembered
        self._show(remembered)

    def update(
        self, sidecars: Mapping[str, Sequence[Sidecar]], go_on: Callable[[], object]
    ) -> list[Skipped]:
        """Read the sidecars that changed, and return all that are unreadable.

        Call it when the table's files are the listing's. `go_on` may raise, to stop the work.
        """
        table = self._table
        if self._generation != self._cache.generation:
            self._notes, self._generation = {}, self._cache.generation
        self._notes = {p: note for p, note in self._notes.items() if table.row_at(p) is not None}
        self._show(self._notes)  # a changed file has a new row
        stale = [path for path, note in self._notes.items() if note.stamp and path not in sidecars]
        stale += [
            path
            for path, found in sidecars.items()
            if (note := self._notes.get(path)) is None or note.stamp != _stamp(found)
        ]
        for start in range(0, len(stale), BATCH):
            go_on()
            self._read({path: sidecars.get(path, ()) for path in stale[start : start + BATCH]})
        self.read_names(table.readable().nonzero()[0].tolist())
        problems = {path: why for note in self._notes.values() for path, why in note.problems}
        return [Skipped(*each) for each in problems.items()]

    def read_names(self, rows: Sequence[int]) -> None:
        """Of those of these files that turned out to hold no camera's date."""
        paths = (self._table.paths[row] for row in self._table.without_camera_time(rows).tolist())
        if unread := [path for path in paths if path not in self._notes]:
            self._read(dict.fromkeys(unread, ()))

    def _read(self, files: Mapping[str, Sequence[Sidecar]]) -> None:
        notes = {path: _note(path, sidecars) for path, sidecars in files.items()}
        self._cache.save_notes(notes)
        self._notes |= notes
        self._show(notes)

    def _show(self, notes: Mapping[str, Note]) -> None:
        rows = ((self._table.row_at(path), note) for path, note in notes.items())
        self._table.set_notes({row: note for row, note in rows if row is not None})


def _note(path: str, sidecars: Sequence[Sidecar]) -> Note:
    from photosorter.photos.metadata.sidecars import around

    found, problems = around(path, sidecars)
    return Note(
        _TRY_AGAIN if any(each.passing for each in problems.values()) else _stamp(sidecars),
        as_seconds(found.dated.time) if found.dated else None,
        int(found.dated.source) if found.dated else 0,
        NO_RATING if found.rating is None else found.rating,
        as_text(found.framings),
        tuple((sidecar, error.reason) for sidecar, error in problems.items()),
    )


def _stamp(sidecars: Iterable[Sidecar]) -> str:
    return " ".join([f"{s.role.value}{s.size:x}.{s.mtime_ns:x}.{s.ctime_ns:x}" for s in sidecars])
