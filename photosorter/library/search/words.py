"""How well each photo fits a text, as far as the photos have been seen."""

import hashlib
import re
from contextlib import suppress
from functools import lru_cache

import numpy as np

from photosorter.features.networks.network import NETWORK
from photosorter.features.weights import WeightsUnavailable
from photosorter.learn.vectors import Floats, Rows, unit
from photosorter.learn.words.matches import ALONE, eagerness, odds_of_matching
from photosorter.library.analysis.learning import Loaded
from photosorter.library.search import vocabulary
from photosorter.library.search.index import KEY, WordIndex
from photosorter.library.search.model import OnDemand, at_hand, text_tower
from photosorter.store.cache import Cache


def phrasings(text: str) -> tuple[str, str]:
    """Their mean is steadier than either. Each more would cost one more run of the text tower."""
    # To the model, “cars” is a photo of several. The owner means any photo with a car.
    if plural := re.fullmatch(
        r"(?i)([a-z]+)ies|([a-z]+(?:us|ss|x|ch|sh))es|([a-z]+[^\Wisu])s", text
    ):
        one = f"{plural[1]}y" if plural[1] else plural[2] or plural[3]
        return text, f"a photo with a {one} in it"
    return text, f"a photo with {text} in it"


class Words:
    def __init__(self, index: WordIndex, cache: Cache) -> None:
        self.index, self._cache = index, cache
        self.tower = OnDemand(text_tower)
        self.vector = lru_cache(64)(self._vector)
        """Of a query. It is kept only in memory, so what was searched for leaves no trace."""
        self._described_for: tuple[Rows, int] | None = None
        self._described: dict[str, Floats] = {}

    def described(self, text: str, loaded: Loaded) -> Floats:
        """The odds that an album of this description starts from. Without the model, all NaN."""
        last = self._described_for
        if not (last and last[0] is loaded.rows and last[1] == self.index.revision):
            self._described_for, self._described = (loaded.rows, self.index.revision), {}
        if at_hand() and text not in self._described:
            with suppress(WeightsUnavailable):  # the index meets it too, and tells the owner
                odds = self.matching(self.log_odds(self.kept_vector(text), loaded), loaded, ALONE)
                near = np.flatnonzero(odds > -5)
                common = self.index.log_odds(vocabulary.vectors(), loaded.rows[near])
                odds[near] -= eagerness(common)
                self._described[text] = odds
        return self._described.get(text, np.full(len(loaded.rows), np.nan, np.float32))

    def kept_vector(self, text: str) -> Floats:
        """Of a description, which is needed at every start without loading the tower."""
        name = f"{KEY}-{hashlib.sha256(ascii(phrasings(text)).encode()).hexdigest()[:32]}"
        if stored := self._cache.state(name):
            return np.frombuffer(stored[0], np.float32)
        self._cache.save_state(name, (vector := self.vector(text)).tobytes())
        return vector

    def log_odds(self, vector: Floats, loaded: Loaded) -> Floats:
        """The model's own, for each of `loaded.rows`. NaN if it is unseen, or in no open folder."""
        here = np.isin(loaded.rows, self.index.photos(), kind="table")
        odds = np.full(len(here), np.nan, np.float32)
        odds[here] = self.index.log_odds(vector[None], loaded.rows[here])[:, 0]
        return odds

    def matching(self, log_odds: Floats, loaded: Loaded, alone: float = 0) -> Floats:
        """Odds that are even where the matches stop."""
        by_network = loaded.key.startswith(NETWORK.name)  # likeness has another scale in the rest
        return odds_of_matching(log_odds, loaded.wholes if by_network else None, alone)

    def unload(self) -> None:
        self.tower.unload()
        self.index.tower.unload()

    def _vector(self, text: str) -> Floats:
        tower = self.tower()
        return unit(np.sum(list(map(tower.encode, phrasings(text))), axis=0))
