"""Where every photo stands at one moment: the answers, laid over the guesses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer, Verdict
from photosorter.learn.albums.guess import Guesses
from photosorter.library.model.table import Kinds, Mask, PhotoTable, Rows
from photosorter.store.records import Album, Marks

Matrix = NDArray[np.int8]
"""(rows, albums)"""


@dataclass(frozen=True)
class Learned:
    """The learner's last word, about these first rows and these album ids."""

    rows: Rows
    albums: tuple[int, ...]
    guesses: Guesses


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
    kinds: Kinds
    never_share: Mask
    answers: Matrix
    """`Answer`s, with those that are only implied."""
    settled: Mask
    """(rows, albums): the owner's answer decides."""
    scores: NDArray[np.float32]
    verdicts: Matrix
    """`Verdict`s: the answer where there is one, or else the guess."""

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

    def sureness(self, rows: Rows, album: int | None = None) -> NDArray[np.float32]:
        """How surely each belongs in an album, or in any. Answers are surer than any guess."""
        sure = np.where(self.settled[rows], 2.0 * self.verdicts[rows], self.scores[rows])
        chosen = sure.max(axis=1, initial=-2) if album is None else sure[:, self.column(album)]
        return np.asarray(chosen, np.float32)


def answers_of(table: PhotoTable, albums: Sequence[Album]) -> tuple[Matrix, Mask, Mask]:
    """Every row's answers, which of them are settled, and whether it may never be shared."""
    return _spell_out(table, albums, table.kinds())


def _spell_out(
    table: PhotoTable, albums: Sequence[Album], kinds: Kinds
) -> tuple[Matrix, Mask, Mask]:
    with table.lock:
        every = list(table.kinds_of_marks)
    ids = [album.id for album in albums]
    pairs = np.array([_read(marks, ids) for marks in every], np.int8)
    pairs = pairs.reshape(len(every), len(ids), 2)
    never = np.array([marks.never_share for marks in every])
    return pairs[..., 0].take(kinds, 0), (pairs[..., 1] > 0).take(kinds, 0), never[kinds]


def _read(marks: Marks, albums: list[int]) -> list[tuple[Answer, bool]]:
    chosen = marks.chosen_among and not marks.yes.isdisjoint(albums)

    def answer(album: int) -> tuple[Answer, bool]:
        if album in marks.yes | marks.no:
            return Answer.YES if album in marks.yes else Answer.NO, True
        return (Answer.IMPLIED_NO, album <= marks.chosen_among) if chosen else (Answer.NONE, False)

    return [answer(album) for album in albums]


def lay_out(table: PhotoTable, albums: Sequence[Album], learned: Learned | None) -> Sorting:
    with table.lock:
        kinds, shown, same = table.kinds(), table.shown(), table.columns["same"].copy()
    answers, settled, never = _spell_out(table, albums, kinds)
    scores, judged = np.zeros(answers.shape, np.float32), np.zeros(len(same), bool)
    if learned:
        judged[learned.rows] = True
        for column, album in enumerate(albums):
            if album.id in learned.albums and (answers[:, column] == Answer.YES).any():
                index = learned.albums.index(album.id)
                scores[learned.rows, column] = learned.guesses.scores[:, index]
    scores, judged = scores.take(same, 0), judged[same]
    verdicts = _verdicts(albums, scores, answers, settled)
    return Sorting(
        tuple(albums), same, shown, judged, kinds, never, answers, settled, scores, verdicts
    )


def with_new_answers(sorting: Sorting, table: PhotoTable) -> Sorting:
    """The same albums and guesses. Quick, since only the rows whose answers changed are redone."""
    kinds = table.kinds()[: len(sorting.kinds)]
    rows = np.flatnonzero(kinds != sorting.kinds)
    answers, settled, never = _spell_out(table, sorting.albums, kinds[rows])
    verdicts = _verdicts(sorting.albums, sorting.scores[rows], answers, settled)
    patches = {"answers": answers, "settled": settled, "never_share": never, "verdicts": verdicts}
    arrays = {name: getattr(sorting, name).copy() for name in patches}
    for name, patch in patches.items():
        arrays[name][rows] = patch
    return replace(sorting, kinds=kinds, **arrays)


def _verdicts(
    albums: Sequence[Album], scores: NDArray[np.float32], answers: Matrix, settled: Mask
) -> Matrix:
    """A photo or an album that was not learned from scores 0, which is out at any strictness."""
    verdicts = Guesses(scores).verdicts(np.array([album.strictness for album in albums]))
    # An album made after the owner chose a photo's albums may ask about it, but never takes it.
    verdicts[(answers == Answer.IMPLIED_NO) & (verdicts == Verdict.IN)] = Verdict.UNSURE
    return np.where(settled, np.sign(answers), verdicts)
