"""A simulated owner, who knows the truth: they click a few examples, then answer Review."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from photosorter.knowledge import odds_in
from photosorter.learn.albums.answers import Answer
from photosorter.learn.albums.guess import Guesses, guess
from photosorter.learn.albums.natures import Wish, natures_of
from photosorter.learn.albums.questions import questions
from photosorter.learn.albums.reference import Reference
from photosorter.learn.albums.space import prepare
from photosorter.learn.vectors import Floats, Rows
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


@dataclass(frozen=True)
class _Closer:
    corpus: Corpus
    rows: Rows

    def odds(self, rows: Rows) -> Floats:
        return odds_in(np.stack(self.corpus.closer(self.rows[rows].tolist())))

    def wholes(self, rows: Rows) -> dict[int, NDArray[np.int8]]:
        vectors = self.corpus.closer(self.rows[rows].tolist())
        return {row: vector[0] for row, vector in zip(rows.tolist(), vectors, strict=True)}


class Owner:
    def __init__(self, corpus: Corpus, reference: Reference, folder: Folder, *, closely: bool):
        self.folder, self.closer = folder, _Closer(corpus, folder.rows) if closely else None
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

    def guess(self) -> Guesses:
        natures = natures_of(self.space, self.answers, self.folder.wishes)
        return guess(self.space, self.answers, natures, self.closer)

    def review(self, guesses: Guesses, count: int) -> None:
        self.answer(questions(self.space, self.answers, guesses, count, ~self.answers.any(axis=1)))
