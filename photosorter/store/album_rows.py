"""Albums in the catalogue's tables, and the rules that their names and nesting keep."""

import sqlite3
import unicodedata
from collections.abc import Iterable

from photosorter.errors import PhotoSorterError
from photosorter.message import Message
from photosorter.store.records import KINDS, Album

LONGEST_NAME, LONGEST_TEXT = 100, 300


def read(db: sqlite3.Connection) -> list[Album]:
    rows = db.execute(
        """SELECT id, name, particular, strictness, kind, description,
            CASE WHEN inside NOT IN (SELECT id FROM albums WHERE deleted) THEN inside END
        FROM albums WHERE NOT deleted ORDER BY id"""
    )
    return [
        Album(id, name, bool(one), strictness, inside=inside, kind=kind, description=words)
        for id, name, one, strictness, kind, words, inside in rows
    ]


def folded(name: str) -> str:
    """Names that fold alike are one name."""
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def named(albums: Iterable[Album], name: str) -> Album | None:
    return next((album for album in albums if folded(album.name) == folded(name)), None)


def add(db: sqlite3.Connection, name: str) -> Album:
    name = valid_name(name)
    added = db.execute("INSERT INTO albums (name) VALUES (?) RETURNING id", (name,))
    return Album(added.fetchone()[0], name)


def save(db: sqlite3.Connection, album: Album) -> None:
    others = {each.id: each for each in read(db) if each.id != album.id}
    if album.kind not in KINDS:
        raise ValueError(f"{album.kind!r} is not a kind of album")
    if not album.deleted:
        if other := named(others.values(), album.name):
            raise PhotoSorterError(
                Message.tr("There is already an album called “{name}”.", name=other.name)
            )
        above = album.inside
        while above in others:
            above = others.pop(above).inside
        if above == album.id:
            raise PhotoSorterError(
                Message.tr(
                    "“{name}” cannot go inside itself, or inside an album that it holds.",
                    name=album.name,
                )
            )
    db.execute(
        """UPDATE albums SET name = :name, particular = :particular, strictness = :strictness,
            deleted = :deleted, inside = :inside, kind = :kind, description = :description
        WHERE id = :id""",
        vars(album)
        | {"name": valid_name(album.name), "description": valid_text(album.description)},
    )


def valid_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise PhotoSorterError(
            Message.tr("An album's name needs 1 to {most} characters.", most=LONGEST_NAME)
        )
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise PhotoSorterError(
            Message.tr("The album name {name} has characters that are not text.", name=ascii(name))
        )
    return name


def valid_text(text: str) -> str:
    """A description, or a search that may become one."""
    text = " ".join(text.split())
    if len(text) > LONGEST_TEXT or any(unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise PhotoSorterError(
            Message.tr(
                "A search or description must be text of at most {most} characters.",
                most=LONGEST_TEXT,
            )
        )
    return text
