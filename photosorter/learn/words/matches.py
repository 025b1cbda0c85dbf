"""Where the matches stop.

No one cut on the model's log odds will do: one that finds most dogs also finds giraffes where there
are none. So a photo matches either clearly by itself, or weakly while it looks like clear matches.
"""

import numpy as np

from photosorter.learn.vectors import CHUNK, Floats, Vectors, unit

CLEAR = -4.5
"""The model's log odds that match by themselves. Lower finds more of what is not there."""
LIFT = 5.0
"""What look-alikes can add. More finds small subjects, and then their surroundings."""
USUAL_BEST, LEEWAY = -1.5, (-1.5, 3.0)
"""Texts differ in how high their best matches score. The lift gives way by that much, within these
bounds: where sheep score high, cows that look like them must not be lifted in."""
ALIKE = (0.1, 0.5)
"""The cosines at which two photos begin to count as alike, and count in full."""
VOICES = 8
"""The look-alikes that the whole lift takes. Fewer let one false match bring in others."""
SPEAKERS = 128
"""The most matches that are compared with. More are slower, and lift more in a large library."""
ALONE = 1.5
"""What an album takes off a match that no other vouches for. A search shows it; an export would
send it."""
USUAL_FIT = -3.75
"""How well the vocabulary fits the usual photo. Lower makes described albums stricter."""


def eagerness(common: Floats) -> Floats:
    """What an album takes off each photo's odds, from its (photos, texts) odds of common things.

    A clear portrait of a cow scores well for any animal, and a cluttered photo for nothing.
    """
    return np.asarray(np.maximum((np.logaddexp.reduce(common, axis=1) - USUAL_FIT) / 2, -1.5))


def means_anyone(text: str) -> bool:
    """Captions seldom say that a photo has people in it, so the model cannot find them."""
    return text.casefold() in ("people", "person", "a person", "persons", "someone", "anyone")


def odds_of_matching(odds: Floats, wholes: Vectors | None, alone: float = 0) -> Floats:
    """From the model's log odds for each photo, NaN if unseen, to odds that are even at the cut.

    `wholes` are DINOv2's vectors, in an order that makes any prefix a fair sample. It errs in other
    ways than the search model does, which is what makes its opinion worth having.
    """
    own = odds - np.float32(CLEAR)
    speakers = np.flatnonzero(own > -2)[:SPEAKERS]
    if wholes is None or not len(speakers):
        return own - np.float32(alone)
    weights, theirs = (1 + np.tanh(own[speakers])) / 2, unit(wholes[speakers])
    best = np.quantile(odds[own > 0], 0.9) if (own > 0).any() else USUAL_BEST
    lift = LIFT - np.clip(best - USUAL_BEST, *LEEWAY)
    hopeful, lifted = np.flatnonzero(own > -lift - 2), own - np.float32(alone)
    for rows in np.split(hopeful, range(CHUNK, len(hopeful), CHUNK)):
        alike = np.clip((unit(wholes[rows]) @ theirs.T - ALIKE[0]) / (ALIKE[1] - ALIKE[0]), 0, 1)
        voices = np.where(rows[:, None] == speakers, 0, alike * weights)
        vouched = np.sort(voices, axis=1)[:, -VOICES:].sum(axis=1) / VOICES
        lifted[rows] += lift * vouched + alone * np.minimum(3 * vouched, 1)
    return lifted
