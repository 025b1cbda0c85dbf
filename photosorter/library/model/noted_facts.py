"""A photo's date, stars and framing, from its own tags and from the notes of all of its files."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.photos.framing import Framings, as_text, from_text
from photosorter.store.records import NO_RATING


def settle(columns: NDArray[Any], photos: NDArray[np.intp]) -> None:
    """Fill in the table's `taken` and `stars` for these first rows."""
    if not len(photos):
        return
    concerned = np.zeros(len(columns), bool)
    concerned[photos] = True
    files = np.flatnonzero(columns["noted"] & columns["present"] & concerned[columns["same"]])
    columns["taken"][photos] = columns["dated"][photos]
    columns["stars"][photos] = columns["rating"][photos]

    # Of several values for one photo the last is kept: the best source, and then the earliest.
    same, source = columns["same"][files], columns["noted_source"][files]
    own = columns["date_source"][same]
    better = files[(source > 0) & ((own == 0) | (source <= own))]
    better = better[np.lexsort((columns["noted_date"][better], columns["noted_source"][better]))]
    columns["taken"][columns["same"][better[::-1]]] = columns["noted_date"][better[::-1]]

    rated = files[columns["noted_rating"][files] != NO_RATING]
    rated = rated[np.argsort(columns["noted_rating"][rated])]
    columns["stars"][columns["same"][rated]] = columns["noted_rating"][rated]


class PhotoFramings:
    """As text, and only for the few rows that have any. `same` gives the files' first rows."""

    def __init__(self, same: Callable[[list[int]], NDArray[np.intp]]) -> None:
        self._same = same
        self._of_files: dict[int, str] = {}
        self._of_results: dict[int, str] = {}
        self._of_photos: dict[int, str] | None = None

    def of(self, row: int) -> Framings:
        return from_text(self._now().get(int(self._same([row])[0]), ""))

    def noted(self, rows: Sequence[int]) -> list[str]:
        return [self._of_files.get(row, "") for row in rows]

    def note(self, rows: Sequence[int], texts: Sequence[str]) -> None:
        self._keep(self._of_files, rows, texts)

    def analysed_with(self, photos: Sequence[int], texts: Sequence[str]) -> None:
        self._keep(self._of_results, photos, texts)

    def outdated(self) -> list[int]:
        """The photos that now have other framings than their stored results were made with."""
        now, then = self._now(), self._of_results
        return [photo for photo in now.keys() | then.keys() if now.get(photo) != then.get(photo)]

    def _keep(self, held: dict[int, str], rows: Sequence[int], texts: Sequence[str]) -> None:
        self._of_photos = None
        if held or any(texts):
            for row, text in zip(rows, texts, strict=True):
                if text:
                    held[row] = text
                else:
                    held.pop(row, None)

    def _now(self) -> dict[int, str]:
        """A crop beside any of a photo's identical files holds for them all."""
        if self._of_photos is None:
            found: dict[int, set[str]] = {}
            photos = self._same(list(self._of_files)).tolist()
            for photo, text in zip(photos, self._of_files.values(), strict=True):
                found.setdefault(photo, set()).add(text)
            self._of_photos = {photo: _joined(texts) for photo, texts in found.items()}
        return self._of_photos


def _joined(texts: set[str]) -> str:
    if len(texts) == 1:
        return texts.pop()
    return as_text(tuple(dict.fromkeys(each for text in sorted(texts) for each in from_text(text))))
