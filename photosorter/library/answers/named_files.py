"""Files that are named by their paths, as the editor works on them. Nothing is analysed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from photosorter.store.records import Marks, Trace


@dataclass(frozen=True)
class NamedFiles:
    """Each one's row is its place among the traces."""

    traces: Sequence[Trace] = ()

    def identify(self, rows: Iterable[int]) -> tuple[dict[bytes, int], list[Trace]]:
        found = {self.traces[row].digest: row for row in rows}
        return found, [self.traces[row] for row in found.values()]

    def path(self, row: int) -> str:
        return self.traces[row].path

    def show(self, marks: Mapping[bytes, Marks]) -> None:
        """There is no table to keep up to date."""
