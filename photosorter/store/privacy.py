"""The part of the catalogue by which private photos are known in other files."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from photosorter.store.database import Database


class Private(NamedTuple):
    """A photo that is never shared, under one of its digests."""

    digest: bytes
    path: str
    said: int
    """Its `Marks.sharing_said`."""
    has_miniature: bool


class StoredMiniature(NamedTuple):
    digest: bytes
    taken: float | None
    jpeg: bytes


class Privacy:
    def __init__(self, database: Database) -> None:
        self._database = database

    def private(self) -> list[Private]:
        rows = self._database.read(
            """SELECT digest, path, sharing_said, digest IN (SELECT digest FROM miniatures)
            FROM photos JOIN digests ON photo = id WHERE never_share"""
        )
        return [Private(d, os.fsdecode(path), said, bool(has)) for d, path, said, has in rows]

    def released(self) -> dict[bytes, int]:
        """The photos that the owner said may be shared, and when."""
        sql = "SELECT digest, sharing_said FROM photos JOIN digests ON photo = id WHERE may_share"
        return dict(self._database.read(sql))

    def miniature(self, digest: bytes) -> StoredMiniature | None:
        rows = self._database.read("SELECT * FROM miniatures WHERE digest = ?", digest)
        return StoredMiniature(*rows[0]) if rows else None

    def keep_miniatures(self, miniatures: Iterable[StoredMiniature]) -> None:
        with self._database.transaction() as db:
            db.executemany("INSERT OR REPLACE INTO miniatures VALUES (?, ?, ?)", miniatures)
