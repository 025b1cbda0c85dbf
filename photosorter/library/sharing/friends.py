"""Friends: names that exports are made for, each with its usual albums and form."""

import json
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from photosorter.errors import PhotoSorterError
from photosorter.library.choice import Choice, choose
from photosorter.library.core import Library
from photosorter.library.model.sorting import Sorting
from photosorter.message import Message
from photosorter.share.destination.names import printable
from photosorter.share.options import Options
from photosorter.store.album_rows import folded

LONGEST_NAME = 40
# Never originals, unsure photos or a selection: those are asked for each time.
_OF_CHOICE = ("albums", "crop", "without_people")
_OF_OPTIONS = ("size", "keep_date", "numbered", "zip", "zip_limit", "gallery", "book")


@dataclass(frozen=True)
class Friend:
    name: str
    choice: Choice
    options: Options
    destination: Path
    """Where their last export went."""


def friends(library: Library) -> list[Friend]:
    albums, found = {album.id for album in library.catalogue.albums()}, []
    for name, text in library.catalogue.exports.friends().items():
        habits = json.loads(text)
        habits["albums"] = tuple(album for album in habits["albums"] if album in albums)
        choice = Choice(friend=name, **{key: habits[key] for key in _OF_CHOICE})
        options = Options(**{key: habits[key] for key in _OF_OPTIONS})
        found.append(Friend(name, choice, options, Path(habits["destination"])))
    return found


def friend_named(library: Library, name: str) -> Friend | None:
    return next((each for each in friends(library) if folded(each.name) == folded(name)), None)


def proper_name(library: Library, name: str) -> str:
    """As it was first spelt."""
    tidy = " ".join(name.split())
    if not 0 < len(tidy) <= LONGEST_NAME or printable(name) != unicodedata.normalize("NFC", name):
        raise PhotoSorterError(
            Message.tr("A friend's name needs 1 to {most} printable characters.", most=LONGEST_NAME)
        )
    known = friend_named(library, tidy)
    return known.name if known else tidy


def remember(library: Library, friend: Friend) -> None:
    options = friend.options
    if options.originals:  # they say nothing of the size and dates that safe copies are to have
        earlier = friend_named(library, friend.name)
        usual = earlier.options if earlier else Options()
        options = replace(options, size=usual.size, keep_date=usual.keep_date)
    habits = {key: getattr(friend.choice, key) for key in _OF_CHOICE}
    habits |= {key: getattr(options, key) for key in _OF_OPTIONS}
    text = json.dumps(habits | {"destination": str(friend.destination)})
    library.catalogue.exports.save_friend(friend.name, text)


def new_photos(library: Library, sorting: Sorting, friend: Friend) -> int:
    """How many photos an export of what is new to them would hold."""
    chosen = choose(library, sorting, replace(friend.choice, only_new=True))
    return len(np.unique(np.concatenate([np.zeros(0, np.intp), *chosen.rows.values()])))
