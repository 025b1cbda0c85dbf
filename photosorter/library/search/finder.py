"""Searches, the full index and the names of groups."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from photosorter.knowledge import Head
from photosorter.learn.vectors import Floats
from photosorter.learn.words import candidates
from photosorter.learn.words.matches import CLEAR, means_anyone
from photosorter.library.analysis.learning import Learner, Loaded
from photosorter.library.model.query import Found
from photosorter.library.model.sorting import Sorting
from photosorter.library.model.table import Mask, PhotoTable, Rows
from photosorter.library.runtime.progress import Phase, Progress, quietly
from photosorter.library.search import vocabulary
from photosorter.library.search.names import Names, only_a_name
from photosorter.library.search.words import Words
from photosorter.message import Message

# Of an album's likeliest photos, between two times that it shows what was found.
ROUNDS_AT_ONCE = 2
# A group is named by this many of its photos, if the name comes close to the best for most of them,
# and their mean odds are not far below those of a match.
NAMED_BY, CLOSE, MOST, LEAST = 12, 3.0, 0.7, CLEAR - 2.5


class Finder:
    """All but a search of names alone need `model.at_hand()`. Any thread may use it."""

    def __init__(self, table: PhotoTable, learner: Learner, words: Words) -> None:
        self._table, self._learner, self.words = table, learner, words
        self.names, self._index = Names(table), words.index

    def find(
        self,
        text: str,
        sorting: Sorting,
        roots: Sequence[str],
        *,
        pictures: bool = True,
        log_odds: Floats | None = None,
    ) -> Found:
        """Among the photos that are indexed so far, or else those that `explore` gave odds of."""
        scores = np.zeros(len(sorting.same), np.float32)
        if pictures and not only_a_name(text):
            loaded = self._learner.loaded(hurry=True)
            if log_odds is None:
                log_odds = self.words.log_odds(self.words.vector(text), loaded)
            rows, odds = loaded.rows, self.words.matching(log_odds, loaded)
            if means_anyone(text) and sorting.knows and (learned := self._learner.learned):
                rows, odds = learned.rows, learned.known[:, Head.PEOPLE]
            known = rows < len(scores)
            scores[rows[known]] = np.nan_to_num((1 + np.tanh(odds[known] / 8)) / 2)
        named = self.names.matching(text, sorting, roots)
        return Found(text, scores[sorting.same] + named)

    def explore(
        self, vector: Floats, among: Mask, progress: Progress = quietly, *, afresh: bool = False
    ) -> Iterator[Floats]:
        """Index the likeliest of these rows until the matches stop. Yields the odds of each round.

        `afresh` takes the same steps, to the same odds, whatever was indexed before.
        """
        return (odds for odds, _ in self._explore(vector, among, progress, afresh))

    def _explore(
        self, vector: Floats, among: Mask, progress: Progress, afresh: bool = False
    ) -> Iterator[tuple[Floats, Rows]]:
        loaded = self._learner.loaded(hurry=True)
        odds, wanted = self.words.log_odds(vector, loaded), self._among(loaded, among)
        if afresh:
            odds[:] = np.nan
        seen = 0
        for places in candidates.rounds(loaded.wholes, odds, wanted):
            rows, seen = loaded.rows[places], seen + len(places)
            self._index.look(rows, lambda phase, *_, seen=seen: progress(phase, seen, 0))
            # The cache may be cleared at any moment, and a photo must not be asked for twice.
            odds[places] = np.nan_to_num(self._index.log_odds(vector[None], rows)[:, 0], nan=-20)
            yield odds, places

    def indexed(self) -> tuple[int, int]:
        """How many photos are, and of how many."""
        photos = self._index.photos()
        return len(photos) - len(self._index.unseen(photos)), len(photos)

    def index(self, progress: Progress = quietly, most: int | None = None) -> None:
        """Go on with the full index."""
        photos = self._index.photos()
        unseen = self._index.unseen(photos)
        before = len(photos) - len(unseen)
        progress(Phase.INDEXING, before, len(photos))
        self._index.look(
            unseen[:most], lambda phase, done, _: progress(phase, before + done, len(photos))
        )

    def index_likeliest(self, descriptions: Sequence[str], progress: Progress) -> bool:
        """A few more of each description's likeliest photos. Returns whether any came close."""
        fruitful, counts = False, self.indexed()
        for text in descriptions:
            vector, everywhere = self.words.kept_vector(text), self._table.shown()
            rounds = self._explore(vector, everywhere, lambda phase, *_: progress(phase, *counts))
            for odds, places in islice(rounds, ROUNDS_AT_ONCE):
                fruitful |= bool((odds[places] > CLEAR).any())
        return fruitful

    def name_of(self, group: Rows, progress: Progress = quietly) -> Message | None:
        """For a group with its most typical photos first. None if no one name fits."""
        rows = self._table.same(group[np.linspace(0, 0.8 * len(group), NAMED_BY).astype(int)])
        rows = np.intersect1d(rows, self._index.photos())
        self._index.look(rows, progress)
        if not len(rows):
            return None
        odds = self._index.log_odds(vocabulary.vectors(), rows)
        best = int(odds.mean(axis=0).argmax())
        fits = odds[:, best] > odds.max(axis=1) - CLOSE
        if fits.mean() >= MOST and odds[:, best].mean() > LEAST:
            return list(vocabulary.GROUP_NAMES)[best]
        learned = self._learner.learned
        people = learned and np.isin(rows, learned.rows[learned.sees(Head.PEOPLE)]).all()
        return Message.tr("People") if people else None

    def _among(self, loaded: Loaded, among: Mask) -> Mask:
        photos = np.intersect1d(self._table.same(np.flatnonzero(among)), self._index.photos())
        return np.isin(loaded.rows, photos, kind="table")
