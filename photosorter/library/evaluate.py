"""Measuring a feature method and a learner on a folder that is already sorted into subfolders."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.errors import PhotoSorterError
from photosorter.learn.albums import baselines
from photosorter.library.core import Library
from photosorter.library.model.table import Rows
from photosorter.library.runtime.progress import Progress
from photosorter.photos.finding.walk import Skipped


@dataclass(frozen=True)
class Evaluation:
    albums: list[str]
    truth: Rows
    """The album of each photo that was not given as an answer."""
    scores: NDArray[np.float32]
    """(those photos, albums)"""
    means: NDArray[np.float32]
    """(albums, width): the mean vector of each album's answers."""
    answered: int
    skipped: list[Skipped]

    @property
    def confusion(self) -> NDArray[Any]:
        """Counts, by real album and then by top album."""
        counts = np.zeros((len(self.albums),) * 2, int)
        np.add.at(counts, (self.truth, self.scores.argmax(axis=1)), 1)
        return counts


def evaluate(
    folder: Path,
    features: str,
    learner: str,
    *,
    share: float | None,
    clicks: int | None,
    seed: int,
    progress: Progress,
) -> Evaluation:
    """Answers go to a catalogue of its own, so the real learner runs just as it does for owners."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        Library(folder, features=features, catalogue=Path(scratch, "catalogue.db")) as library,
    ):
        library.scan(progress)
        loaded = library.learner.loaded()
        names, truth = _albums(library, library.table.shown_as()[loaded.rows])
        given = _sample(names, truth, share, clicks, seed)
        labels, whole = np.where(given, truth, -1), loaded.wholes
        own_c = library.analyser.method.logistic_c
        if learner == "means":
            scores = baselines.means(whole, labels, len(names))
        elif learner == "logistic" or own_c:
            scores = baselines.logistic(whole, labels, len(names), own_c)
        else:
            # Unnamed and alone, so that the albums learn from the answers and not from their names.
            for album in library.catalogue.albums():
                library.editor.change_album(album.id, lambda old: replace(old, deleted=True))
            albums = [library.catalogue.ensure_album(str(index)) for index in range(len(names))]
            for index, album in enumerate(albums):
                library.editor.choose(loaded.rows[labels == index].tolist(), album.id)
            scores = library.learn(progress).scores[loaded.rows]
        tested = ~given & (truth >= 0)
        means = baselines.album_means(whole, labels, len(names))
        return Evaluation(
            names, truth[tested], scores[tested], means, int(given.sum()), library.skipped()
        )


def _albums(library: Library, rows: Rows) -> tuple[list[str], Rows]:
    """The subfolders, and each photo's. Photos outside them, at -1, stay unlabelled."""
    root = library.folders[0]
    parts = [Path(library.table.paths[row]).relative_to(root).parts for row in rows]
    names = sorted({each[0] for each in parts if len(each) > 1})
    if len(names) < 2:
        raise PhotoSorterError(f"{root} needs at least two subfolders of photos, one an album.")
    return names, np.array([names.index(each[0]) if len(each) > 1 else -1 for each in parts])


def _sample(
    names: list[str], truth: Rows, share: float | None, clicks: int | None, seed: int
) -> NDArray[np.bool_]:
    chance, given = np.random.default_rng(seed), np.zeros(len(truth), bool)
    for index, name in enumerate(names):
        members = np.flatnonzero(truth == index)
        count = clicks or max(1, round(len(members) * (share or 0)))
        if count >= len(members):
            raise PhotoSorterError(
                f"“{name}” has {len(members)} photos: answering {count} leaves none to test."
            )
        given[chance.choice(members, count, replace=False)] = True
    return given
