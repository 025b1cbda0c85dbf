"""The window operator: train it on pairs, apply it, count its mistakes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.errors import PhotoSorterError
from photosorter.learn.operator.classifiers import Classifier, Progress, Samples
from photosorter.learn.operator.models import Model
from photosorter.learn.operator.window import Extractor, Window
from photosorter.learn.vectors import Floats

Levels = NDArray[np.uint32]
PixelMask = NDArray[np.bool_]

# Training keeps a random sample within both limits. They trade accuracy for time and memory.
MOST_SAMPLES, MOST_SAMPLE_VALUES = 300_000, 64_000_000
# A tile this small stays in the processor's cache.
TILE_PLACES, TILE_VALUES = 8192, 1_000_000


@dataclass(frozen=True)
class Pair:
    image: NDArray[Any]  # (h, w, channels)
    wanted: Levels  # (h, w)
    # (h, w): the places that count. In training, a number says how much. None is all, equally.
    mask: PixelMask | Floats | None = None


@dataclass(frozen=True)
class Operator:
    window: Window
    extract: Extractor
    model: Model
    channels: int
    levels: Levels  # (classes,): the output for each of the model's classes, ascending

    def apply(self, image: NDArray[Any], mask: PixelMask | None = None) -> Levels:
        """The likeliest level at each place, (h, w); 0 outside the mask."""
        output = np.zeros(image.shape[:2], np.uint32)
        for places, chances in self._tiles(image, mask):
            output.flat[places] = self.levels[chances.argmax(axis=1)]
        return output

    def chance(self, image: NDArray[Any], level: int) -> Floats:
        """How likely `level` is at each place, (h, w)."""
        output = np.zeros(image.shape[:2], np.float32)
        for places, chances in self._tiles(image, None):
            output.flat[places] = chances[:, self.levels == level].sum(axis=1)
        return output

    def mistakes(self, pair: Pair) -> tuple[int, int]:
        """How many of the places that count come out wrong, and how many count."""
        mask = _weights(pair) > 0
        wrong = self.apply(pair.image, mask) != pair.wanted
        return int(np.count_nonzero(wrong & mask)), int(np.count_nonzero(mask))

    def _tiles(
        self, image: NDArray[Any], mask: PixelMask | None
    ) -> Iterator[tuple[NDArray[np.intp], Floats]]:
        views = self.window.views(image)
        chosen = np.ones(image.shape[0] * image.shape[1], bool) if mask is None else mask.ravel()
        step = min(TILE_PLACES, max(TILE_VALUES // views[0, 0].size, 1))
        for start in range(0, len(chosen), step):
            places = start + np.flatnonzero(chosen[start : start + step])
            if len(places):
                yield places, self.model.chances(self.extract(_at(views, places)))


def train(
    pairs: Iterable[Pair],
    window: Window,
    extract: Extractor,
    classifier: Classifier,
    progress: Progress = lambda done, total: None,
) -> Operator:
    """Learn from an even sample of the places that count. Only one pair is held at a time."""
    views, wanted, weights = _sample(pairs, window)
    levels, classes = np.unique(wanted, return_inverse=True)
    if len(levels) < 2:
        raise PhotoSorterError(
            "There is nothing to learn: the wanted output is the same everywhere"
        )
    model = classifier(Samples(extract(views), classes, weights), progress)
    return Operator(window, extract, model, views.shape[-1], levels)


def _sample(pairs: Iterable[Pair], window: Window) -> tuple[NDArray[Any], Levels, Floats]:
    """Every place draws a lot, and the lowest lots of all pairs are kept."""
    random = np.random.default_rng(0)
    parts: list[tuple[NDArray[Any], ...]] = []
    for pair in pairs:
        views, weights = window.views(pair.image), _weights(pair)
        room = min(MOST_SAMPLES, MOST_SAMPLE_VALUES // views[0, 0].size)
        lots = random.random(weights.size, np.float32)
        lots[weights.ravel() <= 0] = np.inf
        drawn = np.concatenate([lots, *(part[0] for part in parts)])
        bar = 1.0
        if len(drawn) > room:
            drawn.partition(room)
            bar = min(bar, drawn[room])
        for index, part in enumerate(parts):
            if not (stays := part[0] < bar).all():
                parts[index] = tuple(column[stays] for column in part)
        places = np.flatnonzero(lots < bar)
        parts.append((lots[places], *(_at(grid, places) for grid in (views, pair.wanted, weights))))
    if not any(len(part[0]) for part in parts):
        raise PhotoSorterError("There is nothing to learn: the masks are black everywhere")
    _, views, wanted, weights = map(np.concatenate, zip(*parts, strict=True))
    return views, wanted, weights.astype(np.float32)


def _weights(pair: Pair) -> NDArray[Any]:
    return np.ones(pair.wanted.shape, bool) if pair.mask is None else pair.mask


def _at(grid: NDArray[Any], places: NDArray[np.intp]) -> NDArray[Any]:
    return grid[np.divmod(places, grid.shape[1])]
