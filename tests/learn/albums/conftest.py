"""The default method's vectors, of drawn pictures and of real photos."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from photosorter.photos.decode import decode
from tests import drawn


@pytest.fixture(scope="session")
def cartoons(network):
    """Vectors of 30 drawings of each kind, and their kinds."""
    names = np.tile(list(drawn.KINDS), 30)
    pictures = (np.asarray(drawn.draw(kind, seed)) for seed, kind in enumerate(names))
    return np.stack([network.encode(each) for each in pictures]), names


@pytest.fixture(scope="session")
def vectors_of(network):
    def encode(paths):
        with ThreadPoolExecutor() as pool:
            pictures = pool.map(lambda path: decode(path.read_bytes(), 384).pixels, paths)
            return np.stack(list(pool.map(network.encode, pictures)))

    return encode
