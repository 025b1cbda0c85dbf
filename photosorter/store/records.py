"""What the stores take and give."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from photosorter.message import Message


@dataclass(frozen=True)
class Album:
    id: int
    name: str
    particular: bool = False
    """The owner says that it holds one particular pet, not a kind."""
    strictness: float = 0.0
    """From -1, looser, to 1, stricter."""
    deleted: bool = False
    """A deleted album keeps its answers, so that deleting can be undone."""


@dataclass(frozen=True)
class Marks:
    """All that the owner has said about one photo. The methods are the ways to answer."""

    yes: frozenset[int] = frozenset()
    no: frozenset[int] = frozenset()
    chosen_among: int = 0
    """The newest album's id when the owner last chose exactly its albums; 0 if they never did.

    That choice implies no to the other albums up to this id, and hints at no for later ones.
    """
    never_share: bool = False

    def exactly(self, albums: frozenset[int], newest: int) -> Self:
        return replace(self, yes=albums, no=self.no - albums, chosen_among=newest)

    def also(self, album: int) -> Self:
        return replace(self, yes=self.yes | {album}, no=self.no - {album})

    def not_in(self, albums: frozenset[int]) -> Self:
        return replace(self.withdrawn(albums), no=self.no | albums)

    def withdrawn(self, albums: frozenset[int]) -> Self:
        """Without these yeses. A choice of which nothing is left implies nothing any more."""
        yes = self.yes - albums
        return replace(self, yes=yes, chosen_among=self.chosen_among if yes else 0)

    def after(self, earlier: "Marks") -> Self:
        """As if these answers had been given on top of the earlier ones."""
        yes = self.yes if self.chosen_among else self.yes | (earlier.yes - self.no)
        return type(self)(
            yes,
            self.no | (earlier.no - yes),
            self.chosen_among or earlier.chosen_among,
            self.never_share or earlier.never_share,
        )

    def cleared(self) -> Self:
        return type(self)(never_share=self.never_share)


class Known(NamedTuple):
    """A photo that the catalogue has heard of, under one of its digests."""

    digest: bytes
    photo: int
    path: str
    fingerprint: bytes | None
    never_share: bool
    wants_picture: bool


class Trace(NamedTuple):
    """Where a photo is and what it looks like, to know it by when its file changes."""

    digest: bytes
    path: str
    fingerprint: bytes


class Traits(NamedTuple):
    """What a scan learns about a photo, whatever the feature method."""

    width: int
    height: int
    taken: float | None
    """The camera's clock, as seconds since 1970 as if it were UTC."""
    sharpness: float
    fingerprint: bytes
    sketch: bytes


class Finding(NamedTuple):
    """One file after a scan looked at it. A known photo needs no new thumbnail or vector."""

    path: str
    size: int
    mtime_ns: int
    ctime_ns: int
    digest: bytes | None
    problem: Message | None = None
    traits: Traits | None = None
    thumbnail: bytes | None = None
    vector: bytes | None = None
