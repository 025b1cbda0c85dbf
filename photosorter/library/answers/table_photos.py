"""The rows of a photo table, as the editor works on them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

from photosorter.library.answers.labelling import trace_of
from photosorter.library.identity.lasting_records import CLICKED
from photosorter.library.model.table import PhotoTable
from photosorter.photos.read import Unreadable, failure
from photosorter.store.records import Marks, Trace


@dataclass(frozen=True)
class TablePhotos:
    table: PhotoTable

    def identify(self, rows: Iterable[int]) -> tuple[dict[bytes, int], list[Trace]]:
        """Photos that the scan has not reached are hashed now, and it takes them next."""
        table, trouble, found, unread = self.table, None, {}, []
        for row in map(int, rows):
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
        table.hurry(islice(found.values(), CLICKED))
        return found, unread

    def path(self, row: int) -> str:
        return self.table.paths[row]

    def show(self, marks: Mapping[bytes, Marks]) -> None:
        self.table.set_marks(marks)
