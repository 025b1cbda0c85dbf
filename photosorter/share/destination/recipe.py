"""What a file was made from. The ledger keeps it as text, to tell when to make the file again."""

import json
from typing import NamedTuple, Self

from photosorter.share.destination.ledger import Entry
from photosorter.share.destination.names import gets_number, tells_date
from photosorter.share.options import Item, Options


class Recipe(NamedTuple):
    """Of a photo's copy. Equal recipes give the same file."""

    photo: int
    source: str  # the start of its digest
    original: bool
    numbered: bool
    taken: str | None  # ISO format; None where the copy does not tell
    size: int | None = None
    crop: list[float] | None = None
    album: str | None = None

    @classmethod
    def of(cls, item: Item, album: str, options: Options) -> Self:
        source, numbered = item.digest[:16].hex(), gets_number(item, options)
        taken = item.taken.isoformat() if item.taken and options.dated else None
        if options.originals:
            return cls(int(item.photo), source, True, numbered, taken)
        crop = [round(float(edge), 3) for edge in item.crop] if item.crop else None
        return cls(int(item.photo), source, False, numbered, taken, options.size, crop, album)

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(*json.loads(text))

    def text(self) -> str:
        return json.dumps(self, separators=(",", ":"))


def tells_more(copy: Entry, options: Options) -> bool:
    """Whether a copy gives away a location, date or name that `options` keep private."""
    recipe = Recipe.parse(copy.recipe)
    return (
        (recipe.original and not options.originals)
        or (not options.dated and (recipe.taken is not None or tells_date(copy.path)))
        or (options.numbered and not recipe.numbered)
    )


class Label(NamedTuple):
    """Of an album's folder: kept with the ledger's entry for its marker, never in the marker."""

    album: str
    batch: str | None
    finished: bool

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(**json.loads(text))

    def text(self) -> str:
        return json.dumps(self._asdict())
