"""Drawn vectors with the structure of real ones: kinds, individuals of a kind, and clutter."""

from dataclasses import replace

import numpy as np

from photosorter.learn.albums.answers import Answer, Verdict
from photosorter.learn.albums.guess import guess
from photosorter.learn.albums.natures import Wish, natures_of
from photosorter.learn.albums.space import prepare

WIDTH = 96


def direction(name):
    vector = np.random.default_rng(list(name.encode())).normal(size=WIDTH)
    return vector / np.linalg.norm(vector)


def folder(seed=0, **counts):
    """Shuffled (photos, 1, WIDTH) vectors and their names.

    `cat` is any cat, `dog_rex` one dog, and `clutter` like nothing else.
    """
    chance = np.random.default_rng(seed)
    names = chance.permutation(np.repeat(list(counts), list(counts.values())))
    vectors = chance.normal(size=(len(names), WIDTH)) / WIDTH**0.5
    for name in counts.keys() - {"clutter"}:
        kind, _, individual = name.partition("_")
        if individual:
            vectors[names == name] = 0.5 * vectors[names == name] + 0.7 * direction(name)
        vectors[names == name] += 0.7 * direction(kind)
    return vectors[:, None].astype(np.float16), names


def clicked(names, *albums, clicks=5):
    answers = np.zeros((len(names), len(albums)), np.int8)
    for column, album in enumerate(albums):
        rows = np.flatnonzero(names == album)[:clicks]
        answers[rows] = Answer.IMPLIED_NO
        answers[rows, column] = Answer.YES
    return answers


def with_bursts(vectors, names, frames):
    """A space with each photo `frames` times, and the names of its rows."""
    noise = np.random.default_rng(1).normal(size=(frames, *vectors.shape)) * 0.1 / WIDTH**0.5
    shots = np.tile(np.arange(len(names)), frames)
    return replace(prepare(np.concatenate(vectors + noise)), shots=shots), names[shots]


def guessed(space, answers, wishes=None, closer=None):
    natures = natures_of(space, answers, wishes or [Wish()] * answers.shape[1])
    return guess(space, answers, natures, closer)


def sure(space, answers, wishes=None):
    """(photos, albums): what an export would hold."""
    verdicts = guessed(space, answers, wishes).verdicts()
    return np.where(answers == Answer.NONE, verdicts == Verdict.IN, answers == Answer.YES)


def f1(given, wanted):
    return 2 * (given & wanted).sum() / (given.sum() + wanted.sum())
