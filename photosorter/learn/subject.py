"""Where an album's subject is in a photo: a window operator over the network's patches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from photosorter.learn.operator.classifiers import logistic
from photosorter.learn.operator.transform import Operator, Pair, train
from photosorter.learn.operator.window import Floats, Window, centre_and_surround
from photosorter.learn.strokes import Stroke

WINDOW = Window(3, 3)
FREEDOM = 1.0


@dataclass(frozen=True)
class Subject:
    operator: Operator

    def mask(self, patches: Floats) -> Floats:
        """(rows, cols, features) to (rows, cols): how likely each patch is to be subject."""
        return self.operator.chance(_unit(patches), 1)


def learn_subject(
    marked: Sequence[tuple[Floats, Sequence[Stroke]]],
    inside: Sequence[Floats],
    outside: Sequence[Floats],
) -> Subject | None:
    pairs = [Pair(_unit(p), np.ones(p.shape[:2], np.uint32)) for p in inside]
    pairs += [Pair(_unit(p), np.zeros(p.shape[:2], np.uint32)) for p in outside]
    if not (inside and outside):
        return None
    return Subject(train(pairs, WINDOW, centre_and_surround, partial(logistic, freedom=FREEDOM)))


def _unit(patches: Floats) -> Floats:
    return np.asarray(patches / np.linalg.norm(patches, axis=-1, keepdims=True).clip(1e-6))
