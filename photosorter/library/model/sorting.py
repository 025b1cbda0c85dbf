"""Where every photo stands at one moment: the answers, laid over the guesses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.knowledge import Head
from photosorter.learn.albums.answers import Answer, Verdict
from photosorter.learn.albums.guess import Guesses
from photosorter.learn.albums.natures import Nature, Scope
from photosorter.learn.albums.tuning import TUNING
from photosorter.library.model import nesting
from photosorter.library.model.table import MarksIds, Mask, PhotoTable, Rows
from photosorter.store.records import Album, Marks

Matrix = NDArray[np.int8]
"""(rows, albums)"""
MOST_STARS = 5


@dataclass(frozen=True)
class Learned:
    """The learner's last word, about these first rows and these album ids."""

    rows: Rows
    albums: tuple[int, ...]
    guesses: Guesses
    natures: tuple[Nature, ...]
    inside: Mapping[int, int]
    """Where it would put the albums, by their ids."""
    known: NDArray[np.float32]
    """(rows, heads): the built-in log odds. There are no heads under the other methods."""

    def sees(self, head: Head) -> Mask:
        """Where the head has any real suspicion: a missed person or chat is the costly error."""
        if not self.known.shape[1]:
            return np.zeros(len(self.rows), bool)
        return self.known[:, head] > TUNING.suspected


@dataclass(frozen=True)
class Sorting:
    """Arrays have one entry for each row of the table. Identical files have the same entries."""

    albums: tuple[Album, ...]
    same: Rows
    """The first row of the same photo."""
    shown: Mask
    """One readable file for each photo."""
    judged: Mask
    """The learner has seen it."""
    marks_ids: MarksIds
    never_share: Mask
    starred: Mask
    """Its own tags give it five stars."""
    said_favourite: NDArray[np.int8]
    """1 or -1 where the owner has said whether it is a favourite; else 0."""
    answers: Matrix
    """`Answer`s, with those that are only implied."""
    settled: Mask
    """(rows, albums): the owner's answer decides."""
    scores: NDArray[np.float32]
    verdicts: Matrix
    """`Verdict`s: the answer where there is one, or else the guess."""
    inside: Mapping[int, int]
    """For each album that lies inside another, that one's id."""
    natures: Mapping[int, Nature]
    """What the learner last took each album id to be."""
    knows: bool
    """The method has built-in knowledge. Without it, `people` and `documents` are all False."""
    people: Mask
    """It may show a person."""
    documents: Mask
    """It may be a screenshot or a document."""
    unindexed: Mask
    """An album's description has yet to be compared with it."""

    @cached_property
    def favourite(self) -> Mask:
        """The owner's word, or else the photo's stars."""
        return np.where(self.said_favourite, self.said_favourite > 0, self.starred)

    @cached_property
    def answered(self) -> Mask:
        return np.asarray(self.settled.any(axis=1))

    @cached_property
    def unsure(self) -> Mask:
        return np.asarray((self.verdicts == Verdict.UNSURE).any(axis=1))

    @cached_property
    def in_none(self) -> Mask:
        return np.asarray(
            (self.verdicts == Verdict.OUT).all(axis=1) & (self.judged | self.answered)
        )

    def column(self, album: int) -> int:
        return [each.id for each in self.albums].index(album)

    def members(self, album: int, *, unsure: bool = False) -> Mask:
        least = Verdict.UNSURE if unsure else Verdict.IN
        return np.asarray(self.shown & (self.verdicts[:, self.column(album)] >= least))

    def count_at(self, album: int, cut: float) -> int:
        """How many photos the album would hold if a guess were sure from this score."""
        column = self.column(album)
        guessed = (self.answers[:, column] == Answer.NONE) & (self.scores[:, column] >= cut)
        return int(np.count_nonzero(self.shown & (self.examples(album) | guessed & self.judged)))

    def examples(self, album: int) -> Mask:
        return np.asarray(self.answers[:, self.column(album)] == Answer.YES)

    def guessing(self, album: int) -> bool:
        """Whether the album has examples or a built-in kind to go on."""
        return album in self.natures and self.natures[album].scope is not Scope.EMPTY

    def waiting(self, album: int) -> Mask:
        """The shown rows that it cannot judge yet, for its own description or an inner album's."""
        found = np.zeros_like(self.shown)
        if self.albums[self.column(album)].description:
            nature = self.natures.get(album)
            if nature is None or nature.scope is Scope.DESCRIBED:
                found = self.shown & (self.unindexed | (nature is None))
        for inner in (each for each, outer in self.inside.items() if outer == album):
            found |= self.waiting(inner)
        return found

    def holds_documents(self, album: int) -> bool:
        """Whether screenshots or documents are what the album is for."""
        nature = self.natures.get(album, Nature(Scope.EMPTY))
        if nature.heads:  # releasing a few screenshots into Cats says nothing about the others
            return Head.DOCUMENTS in nature.heads
        evidence = [self.examples(album)]
        if nature.scope is Scope.DESCRIBED:  # which the examples do not define
            evidence.append(self.members(album))
        seen = (self.documents[each & self.judged] for each in evidence)
        return all(len(each) and each.mean() >= TUNING.agreeing for each in seen)

    def sureness(self, rows: Rows, album: int | None = None) -> NDArray[np.float32]:
        """How surely each belongs in an album, or in any. Answers are surer than any guess."""
        sure = np.where(self.settled[rows], 2.0 * self.verdicts[rows], self.scores[rows])
        chosen = sure.max(axis=1, initial=-2) if album is None else sure[:, self.column(album)]
        return np.asarray(chosen, np.float32)


def answers_of(
    table: PhotoTable, albums: Sequence[Album], inside: Mapping[int, int]
) -> tuple[Matrix, Mask]:
    """Every row's answers, and which of them are settled."""
    said = _spell_out(table, albums, inside, table.marks_ids())
    return said["answers"], said["settled"]


def _spell_out(
    table: PhotoTable, albums: Sequence[Album], inside: Mapping[int, int], marks_ids: MarksIds
) -> dict[str, NDArray[Any]]:
    """The fields of a `Sorting` that follow from the owner's marks alone."""
    every, ids = table.distinct_marks(), [album.id for album in albums]
    pairs = np.array([_read(marks, ids) for marks in every], np.int8)
    pairs = pairs.reshape(len(every), len(ids), 2)
    answers, settled = pairs[..., 0], pairs[..., 1] > 0
    nesting.pass_on_answers(answers, settled, nesting.pairs_of(albums, inside))
    favourite = [{True: 1, False: -1, None: 0}[marks.favourite] for marks in every]
    distinct = {
        "answers": answers,
        "settled": settled,
        "never_share": np.array([marks.never_share for marks in every]),
        "said_favourite": np.array(favourite, np.int8),
    }
    return {name: values.take(marks_ids, 0) for name, values in distinct.items()}


def _read(marks: Marks, albums: list[int]) -> list[tuple[Answer, bool]]:
    chosen = marks.chosen_among and not marks.yes.isdisjoint(albums)

    def answer(album: int) -> tuple[Answer, bool]:
        if album in marks.yes | marks.no:
            return Answer.YES if album in marks.yes else Answer.NO, True
        return (Answer.IMPLIED_NO, album <= marks.chosen_among) if chosen else (Answer.NONE, False)

    return [answer(album) for album in albums]


def lay_out(table: PhotoTable, albums: Sequence[Album], learned: Learned | None) -> Sorting:
    same, shown, marks_ids, ratings = table.snapshot()
    inside = nesting.nested(albums, learned.inside if learned else {})
    said = _spell_out(table, albums, inside, marks_ids)
    scores = np.zeros(said["answers"].shape, np.float32)
    judged, people, documents, unindexed = np.zeros((4, len(same)), bool)
    if learned:
        judged[learned.rows] = True
        people[learned.rows] = learned.sees(Head.PEOPLE)
        documents[learned.rows] = learned.sees(Head.DOCUMENTS)
        for nature in learned.natures:
            if nature.described is not None:
                unindexed[learned.rows] |= np.isnan(nature.described)
        for column, album in enumerate(albums):
            if album.id in learned.albums:
                index = learned.albums.index(album.id)
                scores[learned.rows, column] = learned.guesses.scores[:, index]
    scores = scores.take(same, 0)
    return Sorting(
        albums=tuple(albums),
        same=same,
        shown=shown,
        judged=judged[same],
        marks_ids=marks_ids,
        starred=ratings >= MOST_STARS,
        scores=scores,
        verdicts=_verdicts(albums, inside, scores, said["answers"], said["settled"]),
        inside=inside,
        natures=dict(zip(learned.albums, learned.natures, strict=True)) if learned else {},
        knows=bool(learned and learned.known.shape[1]),
        people=people[same],
        documents=documents[same],
        unindexed=unindexed[same],
        **said,
    )


def with_new_answers(sorting: Sorting, table: PhotoTable) -> Sorting:
    """The same albums and guesses. Quick, since only the rows whose answers changed are redone."""
    marks_ids, albums = table.marks_ids()[: len(sorting.marks_ids)], sorting.albums
    rows = np.flatnonzero(marks_ids != sorting.marks_ids)
    patches = _spell_out(table, albums, sorting.inside, marks_ids[rows])
    patches["verdicts"] = _verdicts(
        albums, sorting.inside, sorting.scores[rows], patches["answers"], patches["settled"]
    )
    arrays = {name: getattr(sorting, name).copy() for name in patches}
    for name, patch in patches.items():
        arrays[name][rows] = patch
    return replace(sorting, marks_ids=marks_ids, **arrays)


def _verdicts(
    albums: Sequence[Album],
    inside: Mapping[int, int],
    scores: NDArray[np.float32],
    answers: Matrix,
    settled: Mask,
) -> Matrix:
    """A photo or an album that was not learned from scores 0, which is out at any strictness."""
    verdicts = Guesses(scores).verdicts(np.array([album.strictness for album in albums]))
    # An album made after the owner chose a photo's albums may ask about it, but never takes it.
    verdicts[(answers == Answer.IMPLIED_NO) & (verdicts == Verdict.IN)] = Verdict.UNSURE
    verdicts = np.where(settled, np.sign(answers), verdicts)
    nesting.pass_on_verdicts(verdicts, answers, nesting.pairs_of(albums, inside))
    return verdicts
