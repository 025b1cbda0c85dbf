"""Makes resources/vocabulary.safetensors: python -m training.vocabulary

Run it whenever the vocabulary or the search model changes. It needs no photos.
"""

import numpy as np
from safetensors.numpy import save

from photosorter.features.networks.siglip import TextTower
from photosorter.learn.vectors import Floats, unit
from photosorter.library.runtime.progress import quietly
from photosorter.library.search import model
from photosorter.library.search.vocabulary import FILE, GROUP_NAMES


def vector_of(tower: TextTower, text: str) -> Floats:
    return unit(tower.encode(text) + tower.encode(f"a photo of {text}"))


def main() -> None:
    model.download(quietly)
    tower = model.text_tower()
    vectors = {text: vector_of(tower, text).astype(np.float16) for text in GROUP_NAMES.values()}
    FILE.write_bytes(save(vectors))


if __name__ == "__main__":
    main()
