"""Makes siglip_reference.json: what the publishers' own code gives for some pictures and texts.

It needs PyTorch, which the tests do not. In an environment with torch, transformers and protobuf:

    python -m tests.features.networks.siglip_reference [FOLDER WITH THE MODEL]
"""

import json
import sys
from pathlib import Path

import numpy as np

from photosorter.features.networks.siglip import REPOSITORY, REVISION
from tests.features.networks.reference import picture_of

FILE = Path(__file__).with_suffix(".json")
SIZES = [(288, 384), (384, 216), (120, 150)]
TEXTS = ["a dog on a beach", "  Grandma's 80th BIRTHDAY-cake, café!", "snow " * 80]


def main():
    import torch
    import transformers

    source = sys.argv[1] if sys.argv[1:] else REPOSITORY
    model = transformers.SiglipModel.from_pretrained(source, revision=REVISION).eval()
    processor = transformers.SiglipProcessor.from_pretrained(source, revision=REVISION)
    pictures = [{"seed": seed, "size": size} for seed, size in enumerate(SIZES)]
    images = list(map(picture_of, pictures))
    given = processor(
        text=TEXTS, images=images, padding="max_length", truncation=True, return_tensors="pt"
    )
    with torch.no_grad():
        told = model(**given)
    texts = [
        {"text": text, "tokens": tokens}
        for text, tokens in zip(TEXTS, given.input_ids.tolist(), strict=True)
    ]
    for case, vector in zip(pictures + texts, [*told.image_embeds, *told.text_embeds], strict=True):
        case["vector"] = np.round(2000 * vector.numpy()).astype(int).tolist()
    reference = {
        "made by": f"transformers {transformers.__version__}",
        "pictures": pictures,
        "texts": texts,
        "log odds": np.round(told.logits_per_image.double().numpy(), 2).tolist(),
    }
    FILE.write_text(json.dumps(reference, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
