"""The figures of docs/learning.md: a simulated owner clicks, then answers 20 questions.

python -m tests.benchmarks.sorting PHOTOS [CASE ...] [--draws N] [--vectors FILE.npz]
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from photosorter.features import weights
from photosorter.features.networks.network import NETWORK
from photosorter.learn.albums.answers import Answer, Verdict
from photosorter.learn.albums.guess import guess
from photosorter.learn.albums.questions import questions
from photosorter.learn.albums.slips import slips
from photosorter.learn.albums.space import prepare
from photosorter.learn.vectors import unit
from photosorter.photos.decode import decode
from tests.conftest import MODELS

PETS, CLUTTER = ("cats", "dogs"), {"other": 438, "scenes": 200}
# Kinds that are pasted together: how many there are, and from which photos.
COLLAGES = {"both": (120, PETS), "far-cats": (100, ("cats",)), "far-dogs": (100, ("dogs",))}
ROUNDS, QUESTIONS = 4, 5


@dataclass(frozen=True)
class Case:
    counts: dict
    albums: tuple = PETS
    family: tuple = ()
    """A folder of look-alike subfolders, how many become albums, and how many are present."""
    clicks: int = 5
    frames: int = 1
    slip: bool = False


CASES = {
    "half-and-half": Case({"cats": 1000, "dogs": 1000}),
    "camera-roll": Case({"cats": 400, "dogs": 100} | CLUTTER),
    "rare-pet": Case({"cats": 600, "dogs": 30} | CLUTTER),
    "both-pets": Case({"cats": 200, "dogs": 200, "both": 80} | CLUTTER),
    "small-pets": Case({"cats": 150, "dogs": 150, "far-cats": 50, "far-dogs": 50} | CLUTTER),
    "breeds": Case(CLUTTER, family=("breeds", 3, 12)),
    "one-dog-of-many": Case(CLUTTER, family=("individuals", 3, 14)),
    "household": Case(CLUTTER, family=("individuals", 4, 4)),
    "one-album": Case({"cats": 300, "dogs": 300} | CLUTTER, albums=("dogs",)),
    "not-pets": Case({"cats": 200, "dogs": 200, "scenes": 300}, albums=("cats", "scenes")),
    "scenery-in-clutter": Case({"cats": 200, "dogs": 100} | CLUTTER, albums=(*PETS, "scenes")),
    "overlapping": Case({"cats": 200, "scenes": 200, "far-cats": 60}, albums=("cats", "scenes")),
    "twelve-photos": Case({"cats": 6, "dogs": 6}, clicks=4),
    "bursts": Case({"cats": 100, "dogs": 60, "other": 150}, frames=5),
    "one-slip": Case({"cats": 400, "dogs": 100} | CLUTTER, slip=True),
}


class Photos:
    """Vectors by photo name, each worked out once."""

    def __init__(self, folder, saved):
        self.folder, self.vectors = folder, dict(np.load(saved)) if saved and saved.exists() else {}
        tensors = weights.read(NETWORK.weights, MODELS, lambda done, total: None)
        self.encoder = NETWORK.load(NETWORK.compile(tensors))

    def names(self, kind):
        if kind in COLLAGES:
            return [f"{kind}/{n}" for n in range(COLLAGES[kind][0])]
        return [f"{kind}/{path.name}" for path in sorted((self.folder / kind).iterdir())]

    def vector(self, name, part=None):
        """The first look, or the closer look at a part."""
        key = f"{'first' if part is None else part}:{name}"
        if key not in self.vectors:
            encoder, pixels = self.encoder, np.asarray(self.picture(name))
            if part is None:
                self.vectors[key] = encoder.encode(pixels)
            elif part == 0:
                self.vectors[key] = encoder.encode_closely(pixels)
            else:
                self.vectors[key] = encoder.encode_region(pixels, self.vector(name)[part])
        return self.vectors[key]

    def picture(self, name):
        kind, _, number = name.partition("/")
        if kind not in COLLAGES:
            return Image.fromarray(decode((self.folder / name).read_bytes(), NETWORK.side).pixels)
        n = int(number)
        pets = [self.picture(self.names(source)[-1 - n]) for source in COLLAGES[kind][1]]
        canvas = self.picture(self.names("scenes")[-1 - n]).resize((384, 288))
        if kind == "both":
            for left, pet in zip(np.roll([0, 192], n).tolist(), pets, strict=True):
                canvas.paste(ImageOps.fit(pet, (192, 288)), (left, 0))
        else:
            canvas.paste(ImageOps.contain(pets[0], (144, 144)), (n * 37 % 240, n * 53 % 144))
        return canvas


def belongs(kind, album):
    pasted = {"both": PETS, "far-cats": ("cats", "scenes"), "far-dogs": ("dogs", "scenes")}
    return album in pasted.get(kind, (kind,))


def answer(answers, truth, rows):
    for row in rows:
        no = Answer.IMPLIED_NO if truth[row].any() else Answer.NO
        answers[row] = np.where(truth[row], Answer.YES, no)


def worst_album(given, wanted):
    """The lowest F1 and the lowest precision."""
    right, count = (given & wanted).sum(axis=0), given.sum(axis=0)
    return (2 * right / (count + wanted.sum(axis=0))).min(), (right / np.maximum(count, 1)).min()


def answers_alone(vectors, answers, truth, scored):
    """The worst F1 of kernel regression on the answers, at the cut that hindsight would choose."""
    known, points = answers.any(axis=1), unit(vectors[:, 0])
    kernel = np.exp(2 * (points @ points[known].T - 1))
    fitted = np.linalg.solve(kernel[known] + 0.1 * np.eye(known.sum()), answers[known] > 0)
    ranked = np.take_along_axis(truth[scored], np.argsort(-kernel[scored] @ fitted, axis=0), axis=0)
    taken = np.arange(1, len(ranked) + 1)[:, None]
    return (2 * ranked.cumsum(axis=0) / (taken + ranked.sum(axis=0))).max(axis=0).min()


def play(photos, case, seed):
    chance, counts, albums = np.random.default_rng(seed), dict(case.counts), case.albums
    if case.family:
        parent, chosen, present = case.family
        kinds = chance.permutation(photos.names(parent))[:present].tolist()
        counts, albums = counts | dict.fromkeys(kinds), kinds[:chosen]
    names = [n for kind in counts for n in chance.permutation(photos.names(kind))[: counts[kind]]]
    names = chance.permutation(names * case.frames)
    kinds = np.array([name.rpartition("/")[0] for name in names])
    truth = np.array([[belongs(kind, album) for album in albums] for kind in kinds])
    vectors = np.stack([photos.vector(name) for name in names])
    if case.frames > 1:
        vectors = vectors + chance.normal(size=vectors.shape) * 0.15 * vectors.std()
    space, answers = prepare(vectors), np.zeros(truth.shape, np.int8)
    for album in albums:
        answer(answers, truth, np.flatnonzero(kinds == album)[: case.clicks])
    if case.slip:
        answer(answers, ~truth, np.flatnonzero(kinds == albums[1])[-1:])
    scored = ~answers.any(axis=1)

    def closer(looks):
        return {look: photos.vector(names[look.row], look.part) for look in looks}

    def result(guesses):
        given = np.where(answers == Answer.NONE, guesses.verdicts() == Verdict.IN, answers > 0)
        return worst_album(given[scored], truth[scored])

    guesses = guess(space, answers, closer=closer)
    figures = [answers_alone(vectors, answers, truth, scored), result(guesses)[0]]
    for _ in range(ROUNDS):
        answer(answers, truth, questions(space, answers, guesses, QUESTIONS, ~answers.any(axis=1)))
        guesses = guess(space, answers, closer=closer)
    wrong = [truth[pair] != (answers[pair] > 0) for pair in slips(space, answers, closer)]
    figures += [*result(guesses), result(guess(space, answers))[0]]
    return [*figures, sum(wrong), len(wrong) - sum(wrong)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("cases", nargs="*", help=", ".join(CASES))
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--vectors", type=Path, help="keeps the vectors for the next run")
    options = parser.parse_args()
    photos = Photos(options.photos, options.vectors)
    print("| Case | Answers alone | Clicks | Review | Precision | No closer look | Slips | False |")
    for name in options.cases or CASES:
        draws = [play(photos, CASES[name], 100 + draw) for draw in range(options.draws)]
        print(f"| {name} |", *(f"{mean:.3f} |" for mean in np.mean(draws, axis=0)), flush=True)
    if options.vectors:
        np.savez(options.vectors, **photos.vectors)


if __name__ == "__main__":
    main()
