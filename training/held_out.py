"""Every labelled picture's vector, with the odds of heads that were trained without it.

Heads are sure of the photos that they learned from, so nothing may be tuned or measured on those.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Memory
from numpy.typing import NDArray

from photosorter.features.method import Floats
from photosorter.features.networks.heads import Heads
from photosorter.features.networks.network import vector_from
from training import labelled
from training.labelled import FOLDS, Picture
from training.looks import Tokens, look_at


def _heads(folder: Path, pictures: list[Picture], memory: Memory) -> dict[str, Floats]:
    from training.heads import train, train_person_map

    tokens = look_at(folder, pictures, memory)
    return train(pictures, tokens) | train_person_map(folder, pictures, tokens)


def _vectors(corpus: "Corpus", parameters: list[Any]) -> NDArray[np.int8]:
    tokens = look_at(corpus.folder, corpus.pictures, corpus.memory)
    return np.stack([corpus.vector(row, each) for row, each in enumerate(tokens)])


class Corpus:
    """A picture is named by its row. `everyday/` comes last, and no head is trained on it."""

    def __init__(self, folder: Path, cache: Path) -> None:
        self.folder, self.memory = folder, Memory(cache, verbose=0)
        real = labelled.photos(folder)
        self.training = real + labelled.made(real)
        self.pictures = self.training + labelled.snapshots(folder, "everyday")
        self.names = np.array([next(iter(each.sources), "") for each in self.pictures])
        self.parts = np.array(
            [
                name.partition("/")[0] if each.recipe == "photo" else each.recipe
                for name, each in zip(self.names, self.pictures, strict=True)
            ]
        )
        """The subfolder of each real photo, and the recipe of each made one."""
        self._closer: dict[int, NDArray[np.int8]] = {}

    def rows(self, *parts: str) -> NDArray[np.intp]:
        return np.flatnonzero(np.isin(self.parts, parts))

    @cached_property
    def heads(self) -> list[Heads]:
        """One without each fold, and last the one that ships."""
        train = self.memory.cache(_heads, ignore=["folder", "memory"])
        sets = ([each for each in self.training if each.fold != fold] for fold in range(FOLDS + 1))
        return [Heads(train(self.folder, pictures, self.memory)) for pictures in sets]

    @cached_property
    def vectors(self) -> NDArray[np.int8]:
        made = self.memory.cache(_vectors, ignore=["corpus"])
        return np.asarray(made(self, [heads.parameters for heads in self.heads]))

    def closer(self, rows: Sequence[int]) -> list[NDArray[np.int8]]:
        if new := [row for row in rows if row not in self._closer]:
            pictures = [self.pictures[row] for row in new]
            tokens = look_at(self.folder, pictures, self.memory, closely=True)
            self._closer |= zip(new, map(self.vector, new, tokens), strict=True)
        return [self._closer[row] for row in rows]

    def vector(self, row: int, tokens: Tokens) -> NDArray[np.int8]:
        heads = self.heads[self.pictures[row].fold if row < len(self.training) else FOLDS]
        return vector_from(heads, *(each.astype(np.float32) for each in tokens))
