"""What the owner has said of photos, in the catalogue's tables."""

import sqlite3
from collections import defaultdict
from functools import lru_cache

from photosorter.store.records import Marks

_MARKED = "chosen_among OR never_share OR may_share OR favourite NOTNULL OR turn OR album"


def read(db: sqlite3.Connection, where: str = _MARKED, *values: object) -> dict[bytes, Marks]:
    rows = db.execute(
        f"""SELECT album, yes, digest, chosen_among, never_share, may_share, favourite, turn,
            sharing_said
        FROM digests JOIN photos ON id = digests.photo LEFT JOIN answers ON answers.photo = id
        WHERE {where}""",
        values,
    )
    said = defaultdict(list)
    for row in rows:
        said[row[2:]].append(row[:2])
    return {digest: _shared(tuple(answers), *rest) for (digest, *rest), answers in said.items()}


def of_digest(db: sqlite3.Connection, digest: bytes) -> Marks:
    return read(db, "digest = ?", digest).get(digest, Marks())


def of_photo(db: sqlite3.Connection, photo: int) -> Marks:
    return next(iter(read(db, "id = ?", photo).values()), Marks())


@lru_cache(maxsize=4096)
def _shared(
    answers: tuple[tuple[int | None, int | None], ...],
    among: int,
    never: int,
    may: int,
    favourite: int | None,
    turn: int,
    said: int,
) -> Marks:
    """Thousands of photos have the same marks, and can share one object."""
    yes = frozenset(album for album, said_yes in answers if album and said_yes)
    no = frozenset(album for album, _ in answers if album) - yes
    liked = None if favourite is None else bool(favourite)
    return Marks(yes, no, among, bool(never), bool(may), liked, turn, said)


def save(db: sqlite3.Connection, photo: int, marks: Marks) -> None:
    db.execute(
        """UPDATE photos SET chosen_among = :chosen_among, never_share = :never_share,
            may_share = :may_share, favourite = :favourite, turn = :turn,
            sharing_said = :sharing_said WHERE id = :photo""",
        vars(marks) | {"photo": photo},
    )
    db.execute("DELETE FROM answers WHERE photo = ?", (photo,))
    rows = [(photo, album, album in marks.yes) for album in marks.yes | marks.no]
    db.executemany("INSERT INTO answers VALUES (?, ?, ?)", rows)
