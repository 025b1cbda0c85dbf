"""The part of the catalogue that records which keywords were ever written for a photo.

Other programs copy a sidecar's keywords into the photo, or drop the sidecar's own note of them.
"""

import os
from collections import defaultdict
from collections.abc import Iterable

from photosorter.store.database import Database


class Tagged:
    def __init__(self, database: Database) -> None:
        self._database = database

    def keywords(self) -> dict[bytes | str, set[str]]:
        """By each of a photo's digests, and by its last path: a rewritten file has only that."""
        found: dict[bytes | str, set[str]] = defaultdict(set)
        for digest, path, keyword in self._database.read(
            """SELECT digest, path, keyword
            FROM tagged JOIN digests USING (photo) JOIN photos ON id = photo"""
        ):
            found[digest].add(keyword)
            found[os.fsdecode(path)].add(keyword)
        return dict(found)

    def record(self, written: Iterable[tuple[int, str]]) -> None:
        """Pairs of a photo and a keyword."""
        with self._database.transaction() as db:
            db.executemany("INSERT OR IGNORE INTO tagged VALUES (?, ?)", written)
