"""Built-in knowledge: small trained heads that read the network's tokens. See docs/training.md."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from photosorter.features.method import Floats
from photosorter.resource_files import RESOURCES

FILE = RESOURCES / "heads.safetensors"


@dataclass(frozen=True)
class Heads:
    """A head gives every patch an attention and a score, and adds a word from the class token."""

    parameters: Mapping[str, Floats]

    @classmethod
    def shipped(cls) -> "Heads":
        from safetensors.numpy import load

        return cls(load(FILE.read_bytes()))

    def odds(self, whole: Floats, patches: Floats) -> Floats:
        """Log odds for each of `photosorter.knowledge.Head`."""
        p, cells = self.parameters, patches.reshape(-1, len(whole))
        hidden = np.maximum(cells @ p["hidden"] + p["hidden_bias"], 0)
        attention, scores = np.split(cells @ p["direct"] + hidden @ p["output"], 2, axis=1)
        weights = np.exp(attention - attention.max(axis=0))
        pooled = (weights * scores).sum(axis=0) / weights.sum(axis=0)
        return np.asarray(pooled + whole @ p["whole"] + p["bias"], np.float32)

    def people(self, patches: Floats) -> Floats:
        """For patches of (rows, columns, width): the chance that each lies on a person."""
        odds = patches @ self.parameters["person"] + self.parameters["person_bias"]
        return np.asarray((1 + np.tanh(odds / 2)) / 2, np.float32)
