"""The catalogue, in the forms that the planning and writing of an export ask for."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cache

from photosorter.library.core import Library
from photosorter.library.sharing.policy import Barred
from photosorter.share.destination.ledger import Entry
from photosorter.share.destination.safeguards import Safeguards
from photosorter.store.exports import Exports
from photosorter.store.records import Known

REFUGE = "Set aside"  # beside the catalogue


@dataclass(frozen=True)
class CatalogueLedger:
    exports: Exports

    def entries(self, destination_id: str) -> list[Entry]:
        return [Entry(*row) for row in self.exports.copies(destination_id)]

    def beside(self, photos: Collection[int]) -> list[tuple[str, Entry]]:
        return [(folder, Entry(*row)) for folder, *row in self.exports.beside(photos)]

    def record(self, destination_id: str, entries: Sequence[Entry]) -> None:
        self.exports.record_copies(destination_id, map(astuple, entries))

    def forget(self, destination_id: str, entries: Sequence[Entry]) -> None:
        self.exports.forget_copies(destination_id, ((e.path, e.digest) for e in entries))


def safeguards(library: Library) -> Safeguards:
    table, shown_as = library.table, cache(library.table.shown_as)

    @cache
    def known() -> dict[bytes, Known]:
        return {each.digest: each for each in library.catalogue.known()}

    def sources(digest: bytes) -> Iterator[str]:
        row = table.row_of(digest)
        if row is not None and row < len(shown_as()) and shown_as()[row] >= 0:
            yield table.paths[shown_as()[row]]
        if digest in known():
            yield known()[digest].path

    refuge = library.catalogue.exports.home / REFUGE
    return Safeguards(Barred(library), sources, library.folders, refuge)
