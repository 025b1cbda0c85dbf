"""The figures of docs/learning.md: a simulated owner clicks, then answers 20 questions.

python -m tests.benchmarks.sorting PHOTOS CACHE [CASE ...] [--draws N] [--ablate]

It needs what docs/training.md lists, and shares its CACHE. Every photo is seen through heads that
were trained without it, and every album by judges that were trained without its subject.
"""

import argparse
from pathlib import Path

import numpy as np

from photosorter.knowledge import Head
from photosorter.learn.albums.answers import Verdict
from photosorter.learn.albums.natures import Wish
from photosorter.learn.albums.tuning import TUNING
from training.folders import Folders
from training.held_out import Corpus
from training.owner import Folder, Owner

CLICKS, ROUNDS, QUESTIONS = 5, 4, 5
PETS = [Wish(Head.CATS), Wish(Head.DOGS)]


def pets(folders, rows, wishes=PETS):
    labels = [folders.corpus.pictures[row].labels for row in rows]
    truth = np.array([[each.get(kind, True) for kind in ("cats", "dogs")] for each in labels])
    faint = np.array([[kind not in each for kind in ("cats", "dogs")] for each in labels])
    plain = np.isin(folders.corpus.parts[rows], ["cats", "dogs"])[:, None] & truth
    return Folder(rows, truth, plain | folders.of(rows, ["cat", "dog"]).easy, faint, wishes)


def draw(folders, case, chance, unseen):
    def some(**counts):
        parts = [folders.some(chance, count, part) for part, count in counts.items()]
        return chance.permutation(np.concatenate(parts))

    def among(part, albums, present, *more):
        own = [each for each in chance.permutation(unseen).tolist() if each.startswith(part)]
        kinds = own + [k for k in folders.areas if k.startswith(part) and k not in own]
        rows = np.concatenate([folders.showing(*kinds[:present]), some(**clutter), *more])
        return folders.of(chance.permutation(rows), own[:albums])

    clutter, snapshots = {"other": 435, "scenes": 200}, some(everyday=1500)
    things = [each for each in unseen if "/" not in each and each in THINGS]
    return {
        "snapshots": lambda: pets(folders, snapshots),
        "people": lambda: folders.of(snapshots, ["person"], [Wish(Head.PEOPLE)]),
        "things": lambda: folders.of(snapshots, chance.choice(things, 4, replace=False).tolist()),
        "half-and-half": lambda: pets(folders, some(cats=1000, dogs=1000)),
        "any-name": lambda: pets(folders, some(cats=400, dogs=100, **clutter), [Wish()] * 2),
        "camera-roll": lambda: pets(folders, some(cats=400, dogs=100, **clutter)),
        "rare-pet": lambda: pets(folders, some(cats=600, dogs=30, **clutter)),
        "collages": lambda: pets(folders, some(cats=150, dogs=150, inset=100, pair=80, **clutter)),
        "breeds": lambda: among("breeds", 3, 12),
        "two-breeds": lambda: among("breeds", 2, 2),
        "three-dogs-of-14": lambda: among("individuals", 3, 14),
        "household": lambda: among("individuals", 3, 3),
        "large-home": lambda: folders.large_home(chance, [e for e in unseen if "breeds/" in e]),
        "one-dog-of-200": lambda: among("individuals", 1, 1, some(dogs=200, cats=200)),
    }[case]()


THINGS = ("aeroplane", "bicycle", "bird", "boat", "bus", "car", "cow", "horse", "motorbike")
THINGS += ("sheep", "train")
CASES = ("snapshots", "people", "things", "half-and-half", "any-name", "camera-roll", "rare-pet")
CASES += ("collages", "breeds", "two-breeds", "three-dogs-of-14", "household", "one-dog-of-200")
CASES += ("large-home",)


ABLATIONS = (
    ("closer_share", 0, ("snapshots", "things")),
    ("worth_a_look", 999, ("breeds",)),
    ("blend", 0, ("things",)),
    ("rivalry", 0, ("things",)),
    ("shrink_floor", 999, ("breeds",)),
    ("stray_cost", (2, 2), ("rare-pet",)),
)


def play(corpus, reference, folder, chance):
    """The worst album's F1 before and after the clicks and after review, and its precision."""
    owner = Owner(corpus, reference, folder, closely=True)

    def worst(guesses, scored):
        given = np.where(owner.answers, owner.answers > 0, guesses.verdicts() == Verdict.IN)
        given, wanted = given & scored, folder.truth & scored
        right, count = (given & wanted).sum(axis=0), given.sum(axis=0)
        return (2 * right / (count + wanted.sum(axis=0))).min(), (right / count.clip(1)).min()

    unasked = worst(owner.guess(), ~folder.faint)[0]
    owner.click(CLICKS, chance)
    scored, guesses = ~folder.faint & ~owner.answers.any(axis=1)[:, None], owner.guess()
    clicked = worst(guesses, scored)
    for _ in range(ROUNDS):
        owner.review(guesses, QUESTIONS)
        guesses = owner.guess()
    return unasked, *clicked, *worst(guesses, scored)


def halves(folders):
    subjects = [*folders.things, *folders.groups["breeds"], *folders.groups["individuals"]]
    subjects.sort(key=lambda each: each not in THINGS)
    return subjects[::2], subjects[1::2]


def report(folders, references, cases, draws, first=0):
    print("| Case | No click | Clicks | Precision | Review | Precision | Most harm |")
    for case in cases:
        found = []
        for seed in range(first, first + draws):
            chance, (unseen, reference) = np.random.default_rng(seed), references[seed % 2]
            found.append(
                play(folders.corpus, reference, draw(folders, case, chance, unseen), chance)
            )
        harm = max(0, *(each[1] - each[3] for each in found))
        print(f"| {case} |", *(f"{x:.3f} |" for x in (*np.mean(found, axis=0), harm)), flush=True)


def ablate(folders, references, draws, first):
    """Each correction turned off in turn, on the cases that it is for. The judges stay the same."""
    for name, off, cases in ABLATIONS:
        kept = getattr(TUNING, name)
        object.__setattr__(TUNING, name, off)
        print(f"With {name} = {off}")
        report(folders, references, cases, draws, first)
        object.__setattr__(TUNING, name, kept)


def main():
    from training.judges import summarised, with_judges

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("cases", nargs="*", help=", ".join(CASES))
    parser.add_argument("--draws", type=int, default=20)
    parser.add_argument("--ablate", action="store_true")
    options = parser.parse_args()
    corpus = Corpus(options.photos, options.cache)
    folders, bare = Folders(corpus), summarised(corpus)
    references = [(half, with_judges(Folders(corpus, half), bare)) for half in halves(folders)]
    # Other draws than those that the learner's numbers were chosen on.
    report(folders, references, options.cases or CASES, options.draws, first=1000)
    if options.ablate:
        ablate(folders, references, options.draws, first=1000)


if __name__ == "__main__":
    main()
