"""The network's tokens for the labelled pictures: the slow step, so it is parallel and cached."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from joblib import Memory, Parallel, delayed
from numpy.typing import NDArray

from photosorter.features import weights
from photosorter.features.networks.dinov2 import Dinov2, compile_graph
from photosorter.features.networks.network import NETWORK, closer_look, first_look
from photosorter.library.runtime.configuration import models_folder
from photosorter.photos.formats.jpeg import from_jpeg, to_jpeg
from training.labelled import Picture, pixels_of

Tokens = tuple[NDArray[np.float16], NDArray[np.float16]]
"""The class token, and the patches as (rows, columns, width)."""
THUMBNAIL_QUALITY = 75


@cache
def _network() -> Dinov2:
    assert NETWORK.weights
    return Dinov2(compile_graph(weights.read(NETWORK.weights, models_folder(), lambda *_: None)))


def _look(folder: Path, picture: Picture, closely: bool) -> Tokens:
    pixels = pixels_of(folder, picture)
    if closely:  # from the thumbnail, as the app does
        whole, patches = closer_look(_network(), from_jpeg(to_jpeg(pixels, THUMBNAIL_QUALITY)))
    else:
        whole, patches = first_look(_network(), pixels)
    return whole.astype(np.float16), patches.astype(np.float16)


def _remembered(folder: Path, recipe: tuple[str, tuple[str, ...], int], closely: bool) -> Tokens:
    return _look(folder, Picture(*recipe), closely)


def look_at(
    folder: Path, pictures: Sequence[Picture], memory: Memory, *, closely: bool = False
) -> list[Tokens]:
    look = delayed(memory.cache(_remembered, ignore=["folder"]))
    jobs = (look(folder, (each.recipe, each.sources, each.seed), closely) for each in pictures)
    return list(Parallel(-1, prefer="threads")(jobs))
