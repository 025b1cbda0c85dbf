"""Made-up vectors of a few kinds of photo."""

import numpy as np


def clouds(sizes, width=128, spread=0.6, seed=0):
    """Vectors as int8, like the network's, and each one's kind."""
    random = np.random.default_rng(seed)
    kinds = np.repeat(np.arange(len(sizes)), sizes)
    centres = random.normal(size=(len(sizes), width))
    vectors = centres[kinds] + spread * random.normal(size=(len(kinds), width))
    return np.clip(25 * vectors, -127, 127).astype(np.int8), kinds
