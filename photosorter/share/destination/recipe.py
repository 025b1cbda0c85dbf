"""What a file was made from. The ledger keeps it as text, to tell when to make the file again."""

import json
from datetime import datetime
from typing import NamedTuple, Self

from photosorter.photos.framing import Framings, as_text, from_text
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
    turn: int = 0  # an exact copy is not turned, but is shown so in its gallery and book
    shape: float | None = None
    framings: str = ""  # like `turn`
    trimmed: bool = False  # so that a copy which shows all that the file holds is made again
    duration: float = 0  # of a video
    moment: float = 0  # of the frame that shows a video in a gallery

    @classmethod
    def of(cls, item: Item, album: str, options: Options) -> Self:
        source, numbered = item.digest[:16].hex(), gets_number(item, options)
        taken = item.taken.isoformat() if item.taken and options.dated else None
        exact = cls(int(item.photo), source, True, numbered, taken, turn=item.turn)
        if item.duration:
            exact = exact._replace(duration=round(item.duration, 3), moment=round(item.moment, 4))
            return exact if options.originals else exact._replace(original=False, size=options.size)
        if item.framings or item.trimmed:
            exact = exact._replace(framings=as_text(item.framings), trimmed=item.trimmed)
        if options.originals:
            return exact
        crop = [round(float(edge), 3) for edge in item.crop] if item.crop else None
        return exact._replace(
            original=False, size=item.side(options.size), crop=crop, album=album, shape=item.shape
        )

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(*json.loads(text))

    @property
    def framings_left(self) -> Framings:
        """To be applied when the copy is decoded."""
        return from_text(self.framings) if self.original else ()

    @property
    def date(self) -> datetime | None:
        return datetime.fromisoformat(self.taken).replace(tzinfo=None) if self.taken else None

    def text(self) -> str:
        return json.dumps(self, separators=(",", ":"))


def is_exact(copy: Entry) -> bool:
    return Recipe.parse(copy.recipe).original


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
    selection: str | None = None
    friend: str | None = None
    originals: bool | None = None  # version 0.1 did not say, and let a folder hold both kinds

    @classmethod
    def of(cls, album: str, options: Options) -> Self:
        """Of a folder that this export has finished."""
        return cls(album, options.batch, True, options.selection, options.friend, options.originals)

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(**json.loads(text))

    def text(self) -> str:
        return json.dumps(self._asdict())
