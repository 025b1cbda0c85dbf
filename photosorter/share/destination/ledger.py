"""The record of which files are ours, without which nothing is replaced or removed.

Each album folder is a destination of its own, known by the random id in its marker. So a folder
can be moved or renamed, and its marker has nothing in common with another album's.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Entry:
    path: str  # from the album's folder, with "/"; a ZIP lies beside it, as "../Cats.zip"
    album: int
    photo: int | None  # None for markers, ZIPs, books, pages and tiles
    recipe: str  # what the file was made from; opaque to the ledger
    digest: bytes  # of the file as written
    size: int
    mtime_ns: int

    @property
    def kind(self) -> str:
        """Of a file that is no photo's copy: the first word of its recipe."""
        return self.recipe.partition(" ")[0]


class Ledger(Protocol):
    """Entries are keyed by (path, digest): during a replace, both versions are on record."""

    def entries(self, destination_id: str) -> list[Entry]: ...

    def beside(self, photos: Collection[int]) -> list[tuple[str, Entry]]:
        """The ZIPs and books of all folders that hold any of these photos, with their ids."""

    def record(self, destination_id: str, entries: Sequence[Entry]) -> None:
        """Add or update the entries, durably."""

    def forget(self, destination_id: str, entries: Sequence[Entry]) -> None: ...
