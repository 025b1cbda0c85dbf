"""First which kind, then which one: what each album is, and which lies inside which."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from photosorter.knowledge import PETS, Head
from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.space import Space
from photosorter.learn.albums.tuning import TUNING
from photosorter.learn.vectors import Floats, unit


@dataclass(frozen=True)
class Wish:
    """What the owner has said of an album, apart from its answers."""

    kind: Head | None = None
    particular: bool = False
    from_clicks: bool = False
    """It is of no built-in kind, whatever its examples show."""
    described: Floats | None = None
    """The odds that each photo fits its description; NaN where that is not known yet."""


class Scope(Enum):
    EMPTY = auto()
    """There is nothing to go on."""
    KIND = auto()
    """All cats, or everyone."""
    DESCRIBED = auto()
    """Whatever fits some words."""
    ONE = auto()
    """One pet, one breed, or one particular thing."""
    THING = auto()
    """Whatever is like the examples."""
    PERSON = auto()
    """Like a thing, but never sure: the network cannot tell one person from another."""


@dataclass(frozen=True)
class Nature:
    scope: Scope
    heads: tuple[Head, ...] = ()
    """The kinds that it holds, or chooses among."""
    described: Floats | None = field(default=None, compare=False)

    def holds(self, other: "Nature") -> bool:
        return self.scope is Scope.KIND and bool(other.heads) and {*other.heads} <= {*self.heads}


def natures_of(space: Space, answers: NDArray[np.int8], wishes: Sequence[Wish]) -> list[Nature]:
    """`answers` is (photos, albums)."""
    natures = [nature_of(space, each, wish) for each, wish in zip(answers.T, wishes, strict=True)]
    # Beside another album of cats, it is far likelier to be one of a home's cats than all cats.
    taught = [each.heads for each, own in zip(natures, answers.T, strict=True) if (own > 0).any()]
    for album, nature in enumerate(natures):
        if nature.scope is Scope.KIND and taught.count(nature.heads) > 1:
            natures[album] = nature_of(space, answers[:, album], wishes[album], rivalled=True)
    # Whoever answers for Dogs and for a second album of dogs means only some dogs by the second.
    for inner, outer in placed(natures, wishes).items():
        if natures[inner] == natures[outer] and (answers[:, outer] > 0).any():
            natures[inner] = Nature(Scope.ONE, natures[inner].heads)
    return natures


def nature_of(
    space: Space, answers: NDArray[np.int8], wish: Wish, *, rivalled: bool = False
) -> Nature:
    yes = space.one_a_shot(answers > 0)[: TUNING.compared]
    if wish.described is not None and not (wish.particular and len(yes)):
        return Nature(Scope.DESCRIBED, described=wish.described)
    if space.reference and wish.kind is not None and not wish.particular:
        return Nature(Scope.KIND, (wish.kind,))
    if not len(yes):
        return Nature(Scope.EMPTY)
    known = space.known[yes]
    # Screenshots of cats stand for screenshots like them, and not for cats.
    if space.reference and not wish.from_clicks and np.median(known[:, Head.DOCUMENTS]) <= 0:
        for heads in ((Head.CATS,), (Head.DOGS,), tuple(PETS)):
            if _agree(known, heads):
                most = TUNING.varied[rivalled]
                whole = not wish.particular and _whole_kind(space, answers, heads, most)
                return Nature(Scope.KIND if whole else Scope.ONE, heads)
        if np.median(known[:, Head.PORTRAITS]) > 0:
            return Nature(Scope.PERSON)
    return Nature(Scope.ONE if wish.particular else Scope.THING)


def placed(natures: Sequence[Nature], wishes: Sequence[Wish]) -> dict[int, int]:
    """For each album that belongs inside another, that one's place among them."""
    # The narrowest kind comes first, then an album that was declared to hold it.
    order = sorted(
        range(len(natures)), key=lambda n: (len(natures[n].heads), wishes[n].kind is None)
    )
    inside = {}
    for album, nature in enumerate(natures):
        parent = next((other for other in order if natures[other].holds(nature)), album)
        declared = wishes[album].kind is not None and nature.scope is Scope.KIND
        if parent != album and not declared:
            inside[album] = parent
    return inside


def average_of(space: Space, heads: Sequence[Head]) -> Floats:
    """The point from which photos of these kinds differ."""
    assert space.reference
    return np.asarray(space.reference.pets[list(heads)].sum(axis=0) / max(len(heads), 1))


def _agree(known: Floats, heads: Sequence[Head]) -> bool:
    odds, others = known[:, heads].max(axis=1), known[:, PETS].max(axis=1)
    # A pet that the heads doubt counts for the kind that they lean to.
    shows = (odds > 0) | ((odds == others) & (odds > TUNING.unsure))
    return bool(shows.mean() >= TUNING.agreeing and odds.max() > 0)


def _whole_kind(
    space: Space, answers: NDArray[np.int8], heads: Sequence[Head], most: float
) -> bool:
    """Whether the examples have no more in common than their kind, and few of it were refused."""
    assert space.reference
    yes = space.one_a_shot(answers > 0)[: TUNING.compared]
    refused = (space.known[answers == Answer.NO][:, heads].max(axis=1) > TUNING.doubt[1]).sum()
    points = unit(
        space.points[yes] - space.reference.pets[space.known[yes][:, PETS].argmax(axis=1)]
    )
    pairs = len(yes) * (len(yes) - 1)
    # Few examples can be unalike by luck, so one imagined pair of twins is counted too.
    alike = (np.square(points.sum(axis=0)).sum() - len(yes) + 1) / (pairs + 1)
    return bool(alike < most and refused < len(yes) / 2)
