"""A simulated owner, who knows the truth: they click a few examples, then answer Review."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.guess import Guesses, guess
from photosorter.learn.albums.natures import Nature, Wish, natures_of
from photosorter.learn.albums.questions import questions
from photosorter.learn.albums.reference import Reference
from photosorter.learn.albums.space import Space, prepare
from photosorter.learn.vectors import Rows
from training.held_out import Corpus


@dataclass(frozen=True)
class Folder:
    rows: Rows
    """Of the corpus."""
    truth: NDArray[np.bool_]
    """(rows, albums)"""
    easy: NDArray[np.bool_]
    """Where a photo shows the album plainly enough to be clicked as an example."""
    faint: NDArray[np.bool_]
    """Where it counts neither way."""
    wishes: Sequence[Wish]


class Owner:
    def __init__(self, corpus: Corpus, reference: Reference, folder: Folder, *, closely: bool):
        self.folder, self._corpus = folder, corpus
        self.closer = self._look if closely else None
        self.space = prepare(corpus.vectors[folder.rows], reference)
        self.answers = np.zeros(folder.truth.shape, np.int8)

    def click(self, count: int, chance: np.random.Generator) -> None:
        for easy in self.folder.easy.T:
            self.answer(chance.permutation(np.flatnonzero(easy))[:count].tolist())

    def answer(self, rows: Sequence[int]) -> None:
        for row in rows:
            truth = self.folder.truth[row]
            no = Answer.IMPLIED_NO if truth.any() else Answer.NO
            self.answers[row] = np.where(truth, Answer.YES, no)

    def natures(self) -> list[Nature]:
        return natures_of(self.space, self.answers, self.folder.wishes)

    def guess(self) -> Guesses:
        return guess(self.space, self.answers, self.natures(), self.closer)

    def review(self, guesses: Guesses, count: int) -> None:
        free = ~self.answers.any(axis=1)
        self.answer(questions(self.space, self.answers, self.natures(), guesses, count, free))

    def _look(self, rows: Rows) -> tuple[Rows, Space]:
        vectors = np.stack(self._corpus.closer(self.folder.rows[rows].tolist()))
        return rows, prepare(vectors, self.space.reference)
