"""What the stores take and give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, Self

from photosorter.message import Message

KINDS = ("", "cats", "dogs", "people", "documents", "none")
TOP = 0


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
    inside: int | None = None
    """The id of the album that the owner put it in, or `TOP`. None lets the learner place it."""
    kind: str = ""
    """What it holds before any answer, one of `KINDS`. Empty leaves that to the learner."""
    description: str = ""
    """English words for what it holds before any answer. They take the place of a `kind`."""

    @property
    def kind_by_name(self) -> str:
        """The kind that it has while the owner has picked none."""
        return {"cats": "cats", "dogs": "dogs"}.get(self.name.casefold(), "")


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
    may_share: bool = False
    """The owner said so, which releases a twin of a photo that is never shared."""
    favourite: bool | None = None
    """None until the owner says. Until then, five stars in the photo's tags count."""
    turn: int = 0
    """Clockwise quarter turns, 0 to 3, from the way that its file says is upright."""
    sharing_said: int = field(default=0, compare=False)
    """When the owner said never share or may share, in nanoseconds since 1970."""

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
        never = self.never_share or earlier.never_share
        return type(self)(
            yes,
            self.no | (earlier.no - yes),
            self.chosen_among or earlier.chosen_among,
            never,
            (self.may_share or earlier.may_share) and not never,
            earlier.favourite if self.favourite is None else self.favourite,
            self.turn or earlier.turn,
            max(each.sharing_said for each in (self, earlier) if each.never_share == never),
        )

    def sharing(self, never: bool, said: int) -> Self:
        """Marking a private photo again is no news, and holds back no twin that was released."""
        if never and self.never_share:
            return self
        return replace(self, never_share=never, may_share=not never, sharing_said=said)

    def cleared(self) -> Self:
        """Without its answers. The other marks are not answers."""
        return replace(self, yes=frozenset(), no=frozenset(), chosen_among=0)

    def with_change(self, old: "Marks", new: "Marks") -> Self:
        """Like `new` only where that differs from `old`, since the rest may have changed too."""
        changed = {
            name: getattr(new, name)
            for part in _PARTS
            if any(getattr(old, name) != getattr(new, name) for name in part)
            for name in part
        }
        return replace(self, **changed)


_PARTS = (
    ("yes", "no", "chosen_among"),
    ("never_share", "may_share", "sharing_said"),
    ("favourite",),
    ("turn",),
)


class Known(NamedTuple):
    """A photo that the catalogue has heard of, under one of its digests."""

    digest: bytes
    photo: int
    path: str
    fingerprint: bytes | None
    never_share: bool
    wants_picture: bool
    sharing_said: int


class Trace(NamedTuple):
    """Where a photo is and what it looks like, to know it by when its file changes."""

    digest: bytes
    path: str
    fingerprint: bytes


NO_RATING = -2  # -1 is a rating: rejected


class Traits(NamedTuple):
    """What a scan learns about a photo, whatever the feature method."""

    width: int
    height: int
    camera_time: float | None
    """The camera's clock, as seconds since 1970 as if it were UTC."""
    sharpness: float
    fingerprint: bytes
    sketch: bytes
    dated: float | None = None
    """The best date inside the file: `camera_time`, or one that an editor left."""
    date_source: int = 0
    """A `DateSource`, or 0 without a date."""
    rating: int = NO_RATING
    keywords: str = ""
    """One a line."""
    framings: str = ""
    """Those of its sidecars, as they were when every stage's result was made."""
    cropped: bool = False
    """The file holds more than is shown."""
    shows_too_much: bool = False
    """An editor's crop could not be applied."""
    duration: float = 0
    """Of a video, in seconds. A photo has none."""
    moment: float = 0
    """Of the frame that stands for a video, in all of its results."""
    plays_anywhere: bool = False
    """A video's picture can be shared without being encoded again."""


class Note(NamedTuple):
    """What one file's sidecars and name say. The fields are as in `Traits`."""

    stamp: str
    """Changes whenever a sidecar does. Empty without any."""
    dated: float | None
    date_source: int
    rating: int
    framings: str
    problems: tuple[tuple[str, Message], ...]
    """The sidecars that could not be read, and why."""


class StageKey(NamedTuple):
    """Where the cache keeps a stage's results, and the name that tells its versions apart."""

    table: Literal["traits", "thumbnails", "vectors"]
    name: str


StageResult = Traits | bytes


class Finding(NamedTuple):
    """One file after a scan looked at it."""

    path: str
    size: int
    mtime_ns: int
    ctime_ns: int
    digest: bytes | None
    problem: Message | None = None
    traits: Traits | None = None
    results: Mapping[StageKey, StageResult] = MappingProxyType({})
    """Of the stages that had to run. A photo that the cache knows may need none."""


class Remembered(NamedTuple):
    """Some files as the cache last saw them, as columns."""

    paths: list[str]
    stamps: Sequence[Sequence[int]]
    """Three columns: size, mtime_ns and ctime_ns."""
    problems: Mapping[int, Message]
    """By place in `paths`."""
    read: Sequence[int]
    """The places in `paths` that have `digests` and `traits`."""
    digests: Sequence[bytes]
    traits: Mapping[str, Sequence[Any]]
