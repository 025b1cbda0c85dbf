"""Makes reference.json: what the publishers' own code gives for pictures that the tests draw.

It needs PyTorch, which the tests do not. In an environment with torch, transformers and timm:

    python -m tests.features.networks.reference
"""

import json
from pathlib import Path

import numpy as np

from photosorter.features.networks.cnn import CELL, CNN, WHOLE
from photosorter.features.networks.dinov2 import PATCH, grid_for
from photosorter.features.networks.network import NETWORK

FILE = Path(__file__).with_suffix(".json")
# The shape of a photo, and the most patches that it is given. The last is small enough to emulate.
LOOKS = [((3, 4), 121), ((4, 3), 121), ((1, 1), 121), ((9, 16), 256), ((3, 2), 256), ((3, 4), 20)]


def picture(seed, height, width):
    """Striped, shaded discs on a gradient, with grain. RandomState's numbers never change."""
    random = np.random.RandomState(seed)
    y, x = np.mgrid[:height, :width][..., None] / max(height, width)
    canvas = random.rand(3) * (1 - y) + random.rand(3) * y
    for _ in range(14):
        (down, across), radius = random.rand(2), random.uniform(0.05, 0.25)
        reach = np.hypot(y - down * y.max(), x - across * x.max()) / radius
        stripes = 0.1 * np.sin(random.uniform(-90, 90) * x + random.uniform(-90, 90) * y)
        cover = np.clip((1 - reach) * 20, 0, 1)
        canvas = canvas * (1 - cover) + (random.rand(3) * (1 - 0.4 * reach) + stripes) * cover
    return np.clip(255 * canvas + random.normal(0, 3, canvas.shape), 0, 255).astype(np.uint8)


def picture_of(case):
    return picture(case["seed"], *case["size"])


def _cases(looks, cell, model):
    import torch
    from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD

    for seed, (shape, cells) in enumerate(looks):
        case = {"seed": seed, "cells": cells, "size": [cell * n for n in grid_for(*shape, cells)]}
        scaled = (picture_of(case) / 255 - IMAGENET_DEFAULT_MEAN) / IMAGENET_DEFAULT_STD
        with torch.no_grad():
            vector = model(torch.tensor(scaled).float().permute(2, 0, 1)[None])[0].numpy()
        # Only the direction is compared, so three digits are plenty.
        yield case | {"vector": np.round(999 * vector / np.abs(vector).max()).astype(int).tolist()}


def main():
    import timm
    import transformers

    dino = transformers.Dinov2Model.from_pretrained(
        NETWORK.weights.repository, revision=NETWORK.weights.revision
    ).eval()
    name = f"hf-hub:{CNN.weights.repository}@{CNN.weights.revision}"
    mobile = timm.create_model(name, pretrained=True).eval()
    shapes = [((3, 4), WHOLE), ((1, 1), WHOLE)]
    reference = {
        "made by": f"transformers {transformers.__version__}, timm {timm.__version__}",
        "network": list(_cases(LOOKS, PATCH, lambda x: dino(x).pooler_output)),
        "cnn": list(_cases(shapes, CELL, lambda x: mobile.forward_features(x).mean((2, 3)))),
    }
    FILE.write_text(json.dumps(reference, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
