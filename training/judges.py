"""The fixed reference, and the two judges of photosorter/learn/albums/judge.py."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from joblib import Parallel, delayed
from torch.nn import functional

from photosorter.learn.albums.judge import Judge
from photosorter.learn.albums.natures import Scope, average_of, nature_of
from photosorter.learn.albums.reference import Projection, Reference
from photosorter.learn.albums.space import REGION_WIDTH, WIDTH
from photosorter.learn.albums.things import evidence_for_things
from photosorter.learn.albums.tuning import TUNING
from photosorter.learn.albums.which_one import evidence_for_one
from photosorter.learn.vectors import Floats, unit
from training.folders import Folders
from training.held_out import Corpus
from training.owner import Folder, Owner

HIDDEN, STEPS, BATCH, RATE, DECAY = 12, 1500, 128, 0.02, 0.02
PHOTOS_A_CASE = 192
# How much a missed photo counts against a stray. Things are often small or half hidden, so that
# at 1 a third of an album stays unsure. A stray among pets is somebody else's pet.
MISS_COST = {Scope.THING: 2.8, Scope.ONE: 0.9}
CLICKS = (1, 2, 3, 5, 5, 5, 5, 5, 10, 25, 100)
# Review's questions depend on the judge, so it is trained again on what the last one asked.
ROUNDS = ((120, 0), (160, 4), (220, 4))
"""How many folders are played, and how many times five questions are answered in each."""
Case = tuple[Floats, Floats, Floats, Floats]
"""An album's summary, and some photos' signs, truths and weights."""


def summarised(corpus: Corpus) -> Reference:
    """Means and main directions of assorted photos, with no judges yet."""
    assorted = corpus.rows("training", "other", "scenes", "documents", "faces")
    pets = [corpus.rows("cats", "breeds"), corpus.rows("dogs", "individuals")]
    vectors = unit(corpus.vectors)
    # Pets help to choose the directions, so that those in which pets differ are kept.
    sample = vectors[np.concatenate([assorted, *(rows[::2] for rows in pets)])]
    wholes, regions = (
        replace(Projection.fit(part.reshape(-1, part.shape[-1]), width), centre=centre)
        for part, width, centre in (
            (sample[:, 0], WIDTH, vectors[assorted, 0].mean(axis=0)),
            (sample[:, 1:-1], REGION_WIDTH, vectors[assorted, 1:-1].mean(axis=(0, 1))),
        )
    )
    strangers = [
        [row for row in corpus.rows(kind, "training") if corpus.pictures[row].labels.get(kind)]
        for kind in ("cats", "dogs")
    ]
    averages = np.stack([wholes(vectors[rows, 0]).mean(axis=0) for rows in strangers])
    return Reference(wholes, regions, averages, Judge({}), Judge({}))


def with_judges(folders: Folders, reference: Reference) -> Reference:
    for name, draw in (("thing_judge", folders.for_things), ("pet_judge", folders.for_pets)):
        reference = with_judge(folders.corpus, reference, name, draw)
    return reference


def with_judge(
    corpus: Corpus, reference: Reference, name: str, draw: Callable[[np.random.Generator], Folder]
) -> Reference:
    cases: list[Case] = []
    for number, (count, reviews) in enumerate(ROUNDS):
        chances = [np.random.default_rng([number, seed]) for seed in range(count)]
        jobs = (delayed(_play)(corpus, reference, draw(each), each, reviews) for each in chances)
        cases += [case for found in Parallel(-1, prefer="threads")(jobs) for case in found]
        reference = replace(reference, **{name: _train(cases)})  # type: ignore[arg-type]
    return reference


def _play(
    corpus: Corpus, reference: Reference, folder: Folder, chance: np.random.Generator, reviews: int
) -> list[Case]:
    owner = Owner(corpus, reference, folder, closely=bool(reviews) or folder.wishes[0].particular)
    most = max(int(folder.easy.sum(axis=0).min() * 0.7), 1)
    owner.click(min(chance.choice(CLICKS), most), chance)
    if not (owner.answers > 0).any(axis=0).all():
        return []
    cases = _cases(owner, chance) * (2 if reviews else 1)
    for _ in range(reviews):
        owner.review(owner.guess(), 5)
        cases += _cases(owner, chance)
    return cases


def _cases(owner: Owner, chance: np.random.Generator) -> list[Case]:
    space, folder, cases = owner.space, owner.folder, []
    for album, (answers, wish) in enumerate(zip(owner.answers.T, folder.wishes, strict=True)):
        nature = nature_of(space, answers, wish)
        if nature.scope is Scope.THING:
            _, evidence = next(evidence_for_things(space, answers[:, None], owner.closer))
        elif nature.heads:
            of_kind = space.known[:, nature.heads].max(axis=1) > TUNING.doubt[0]
            evidence = evidence_for_one(
                space, answers, of_kind, average_of(space, nature.heads), owner.closer
            )
        else:
            continue
        scored = np.flatnonzero((answers == 0)[evidence.rows] & ~folder.faint[evidence.rows, album])
        if not len(scored):
            continue
        # Most photos are plainly out, so the likelier ones are drawn more often, and weigh less.
        truth = folder.truth[evidence.rows[scored], album]
        ranks = np.argsort(np.argsort(-evidence.signs[scored].sum(axis=1)))
        chances = 1 / (ranks + 50) + truth / 50
        chances /= chances.sum()
        drawn = chance.choice(len(scored), PHOTOS_A_CASE, p=chances)
        weights = 1 / (chances[drawn] * PHOTOS_A_CASE * (truth.sum() + 10))
        weights *= np.where(truth[drawn], MISS_COST[nature.scope], 1)
        cases.append((evidence.summary, evidence.signs[scored[drawn]], truth[drawn], weights))
    return cases


def _train(cases: list[Case]) -> Judge:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    summaries, signs, truths, weights = (
        torch.tensor(np.stack(part), dtype=torch.float32) for part in zip(*cases, strict=True)
    )
    low, high = summaries.quantile(0.002, dim=0), summaries.quantile(0.998, dim=0)
    mean, spread, gain = summaries.mean(0), summaries.std(0) + 1e-3, 5.0
    inputs = (summaries.clip(low, high) - mean) / spread
    first, last = torch.nn.Linear(len(mean), HIDDEN), torch.nn.Linear(HIDDEN, 1 + signs.shape[2])
    optimiser = torch.optim.AdamW(
        [
            {"params": [first.weight, last.weight]},
            {"params": [first.bias, last.bias], "weight_decay": 0},
        ],
        weight_decay=DECAY * 10,
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, STEPS)
    for _ in range(STEPS):
        rows = torch.randint(len(cases), (BATCH,))
        setting = gain * last(first(inputs[rows]).tanh())
        odds = (signs[rows] * functional.softplus(setting[:, None, 1:])).sum(2) + setting[:, :1]
        loss = functional.binary_cross_entropy_with_logits(odds, truths[rows], weights[rows])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    hidden = first.weight.T / spread[:, None]
    parameters = {"low": low, "high": high, "hidden": hidden}
    parameters |= {"hidden_bias": first.bias - mean @ hidden}
    parameters |= {"output": gain * last.weight.T, "bias": gain * last.bias}
    return Judge({name: each.detach().contiguous().numpy() for name, each in parameters.items()})
