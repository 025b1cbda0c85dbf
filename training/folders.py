"""Folders of many shapes, drawn at random from the labelled photos, for the judges to learn on."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.natures import Wish
from photosorter.learn.vectors import Rows, unit
from training import labelled
from training.held_out import Corpus
from training.owner import Folder

# An owner clicks photos in which the subject covers at least this share.
PLAIN = 0.15
# Each needs a closer look, which is slow.
MOST_STRANGERS = {"cats": 100, "dogs": 400}
# The share of the pets' folders in which an album is far larger than any labelled one.
LARGE_HOMES = 0.2
Areas = NDArray[np.float64]
"""For each picture, how much of it a subject covers: 0 if it is hard to see, -1 if it is absent."""


class Folders:
    def __init__(self, corpus: Corpus, unseen: Collection[str] = ()) -> None:
        """No subject that is named in `unseen` becomes an album."""
        self.corpus = corpus
        names = np.where([each.recipe == "photo" for each in corpus.pictures], corpus.names, "")
        listed = labelled.things(corpus.folder, "training")
        listed |= labelled.things(corpus.folder, "everyday")
        self.areas: dict[str, Areas] = {
            kind: np.array([listed.get(name, {}).get(kind, -1.0) for name in names])
            for kind in sorted({kind for areas in listed.values() for kind in areas})
        }
        self.things = [k for k in self.areas if k not in (*unseen, "person", "cat", "dog")]
        groups = np.array([_group(name) for name in names])
        self.groups: dict[str, list[str]] = {}
        for part in ("breeds", "individuals", "scenes", "documents"):
            found = np.unique(groups[corpus.parts == part]).tolist()
            self.areas |= {group: np.where(groups == group, 1.0, -1) for group in found}
            self.groups[part] = [group for group in found if group not in unseen]
        self.areas["scenery"] = np.where(corpus.parts == "scenes", 1.0, -1)

    def of(self, rows: Rows, subjects: Sequence[str], wishes: Sequence[Wish] = ()) -> Folder:
        areas = np.stack([self.areas[subject][rows] for subject in subjects], axis=1)
        return Folder(
            rows, areas >= 0, areas > PLAIN, areas == 0, wishes or [Wish()] * len(subjects)
        )

    def some(self, chance: np.random.Generator, count: int, *parts: str) -> Rows:
        return chance.permutation(self.corpus.rows(*parts))[:count]

    def showing(self, *subjects: str) -> Rows:
        return np.flatnonzero(np.any([self.areas[subject] >= 0 for subject in subjects], axis=0))

    def for_things(self, chance: np.random.Generator) -> Folder:
        count, pets = int(chance.integers(1, 4)), self.some(chance, 150, "cats", "dogs")
        clutter = self.some(chance, 300, "other")
        match chance.choice(["things", "scenes", "scenery", "close"], p=[0.65, 0.15, 0.05, 0.15]):
            case "things":
                subjects = chance.choice(self.things, count, replace=False).tolist()
                rows = [self.some(chance, 1300, "training"), pets[:60]]
            case "scenes":
                subjects = chance.choice(self.groups["scenes"], count, replace=False).tolist()
                rows = [self.some(chance, 400, "scenes"), clutter, pets]
            case "scenery":
                subjects, rows = ["scenery"], [self.some(chance, 150, "scenes"), clutter, pets]
            case _:  # subjects whose photos are much alike
                part = chance.choice(["breeds", "individuals", "documents"])
                subjects = [chance.choice(self.groups[part])]
                rows = [self.some(chance, 150, part), self.showing(*subjects), clutter, pets]
        mixed = chance.permutation(np.unique(np.concatenate(rows)))
        return self.of(mixed, subjects, [Wish(from_clicks=True)] * len(subjects))

    def for_pets(self, chance: np.random.Generator) -> Folder:
        """A home with only its own pets, one with visitors, or a folder of look-alikes."""
        if chance.random() < LARGE_HOMES:
            return self.large_home(chance, self.groups["breeds"])
        part, kind = (("breeds", "cats"), ("individuals", "dogs"))[int(chance.random() < 0.35)]
        pets, count = chance.permutation(self.groups[part]).tolist(), int(chance.integers(1, 4))
        present = chance.choice([count, count, count + 1, count + 3, len(pets), len(pets)])
        # The unsorted cats include most breeds, so only a few can pass for strangers.
        strangers = chance.choice([0, 0, 0, 10, 30] if kind == "cats" else [0, 0, 20, 100, 300])
        rows = [chance.permutation(self.corpus.rows(kind)[: MOST_STRANGERS[kind]])[:strangers]]
        share = chance.choice([1, 1, 1, 0.5])
        for pet in pets[:present]:
            own = chance.permutation(self.showing(pet))
            rows.append(own[: max(int(share * len(own)), 8)])
        mixed = chance.permutation(np.concatenate(rows))
        return self.of(mixed, pets[:count], [Wish(particular=True)] * count)

    def large_home(self, chance: np.random.Generator, breeds: Sequence[str]) -> Folder:
        """Cats with up to 200 photos each, which no labelled set has.

        A breed stands for each, with the unsorted cats that the network finds most like it.
        """
        count, visitors = int(chance.integers(1, 4)), int(chance.choice([0, 0, 1]))
        pets = [self.showing(each) for each in chance.permutation(breeds)[: count + visitors]]
        cats, wholes = self.corpus.rows("cats"), self.corpus.vectors[:, 0]
        average = unit(wholes[cats]).mean(axis=0)
        centres = unit(np.stack([unit(wholes[rows]).mean(axis=0) - average for rows in pets]))
        alike = centres @ unit(unit(wholes[cats]) - average).T
        for number, own in enumerate(alike):
            nearest = np.argsort(-own)[: chance.integers(20, 160) if number < count else 0]
            nearest = nearest[alike.argmax(axis=0)[nearest] == number]
            pets[number] = np.concatenate([pets[number], cats[nearest]])
        rows = chance.permutation(np.concatenate(pets))
        truth = np.stack([np.isin(rows, each) for each in pets[:count]], axis=1)
        return Folder(rows, truth, truth, np.zeros_like(truth), [Wish(particular=True)] * count)


def _group(name: str) -> str:
    """A subfolder, or for scenes the word that starts their files' names."""
    return name.partition("-")[0] if name.startswith("scenes/") else name.rpartition("/")[0]
