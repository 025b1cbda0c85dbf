"""From measures of likeness to log odds, by weights that were trained on simulated owners.

The same likeness means different things in different albums: five shots of one dog are far more
alike than five of boats. So a judge reads a summary of the album, and from it sets how much each
sign counts and where the cut lies.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from photosorter.learn.vectors import Floats, Rows


@dataclass(frozen=True)
class Evidence:
    rows: Rows
    signs: Floats
    """(rows, signs): each is higher for a photo that is likelier to be in the album. An answered
    photo's are worked out without its own answer."""
    summary: Floats


@dataclass(frozen=True)
class Judge:
    parameters: Mapping[str, Floats]

    def __call__(self, evidence: Evidence) -> Floats:
        p = self.parameters
        # An album unlike any in training is judged as the nearest that was.
        summary = np.clip(evidence.summary, p["low"], p["high"])
        hidden = np.tanh(summary @ p["hidden"] + p["hidden_bias"])
        setting = hidden @ p["output"] + p["bias"]
        # No weight is negative, so a photo is never judged worse for being more like the examples.
        return np.asarray(evidence.signs @ np.logaddexp(0, setting[1:]) + setting[0], np.float32)


def summary_of(yes: Floats, no: Floats, *more: float) -> Floats:
    """From the signs of the examples and of the refused photos, each without its own answer."""
    # Review adds examples from the album's edge, which lowers their mean but not their top.
    top = np.sort(yes, axis=0)[-max(len(yes) // 2, 1) :].mean(axis=0)
    nearest_no = np.sort(np.vstack([no, np.zeros_like(yes[:1])]), axis=0)[-3:].mean(axis=0)
    counts = 1 / len(yes), np.log(len(yes)), np.log1p(len(no))
    return np.hstack([yes.mean(axis=0), top, nearest_no, counts, more], dtype=np.float32)
