"""How often a crop keeps a pet that was pasted at a known place in a scene.

python -m tests.benchmarks.crops PHOTOS
"""

import random
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from photosorter.features import weights
from photosorter.features.networks.network import NETWORK
from photosorter.learn.subject.crop import crop_box
from photosorter.learn.subject.masks import learn_subject
from photosorter.learn.subject.strokes import Stroke
from tests.conftest import MODELS

FRAME = (384, 288)
# The pet's long side, as a share of the frame's.
SIZES = (0.25, 0.45)
MARKED, SHOWN, TESTED, TRIALS = 3, 8, 100, 5
# Of the pasted rectangle. The `individuals` are cut close, so theirs is the animal's own box.
KEPT = 0.98


@dataclass(frozen=True)
class Scene:
    patches: np.ndarray
    box: tuple[float, float, float, float]


def backdrop(path):
    return Image.open(path).convert("RGB").resize(FRAME, Image.Resampling.BICUBIC)


def paste(encoder, scene, pet, chance):
    canvas, side = backdrop(scene), round(FRAME[0] * chance.uniform(*SIZES))
    inset = ImageOps.contain(Image.open(pet).convert("RGB"), (side, side))
    x, y = (chance.randint(0, room) for room in np.subtract(FRAME, inset.size))
    canvas.paste(inset, (x, y))
    box = np.array([x, y, x + inset.width, y + inset.height]) / (FRAME * 2)
    return Scene(encoder.patches(np.asarray(canvas)), tuple(box))


def strokes(box):
    """One line across the middle of the pet, and one down the wider side of the background."""
    left, top, right, bottom = box
    over = [(left + t * (right - left), top + t * (bottom - top)) for t in (0.35, 0.65)]
    x = left / 2 if left > 1 - right else (1 + right) / 2
    return [Stroke(True, 0.02, tuple(over)), Stroke(False, 0.02, ((x, 0.1), (x, 0.9)))]


def area(box):
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def keeps(crop, box):
    return area((*np.maximum(crop, box)[:2], *np.minimum(crop, box)[2:])) >= KEPT * area(box)


def succeeds(subject, scene):
    crop = subject and crop_box([subject.mask(scene.patches)], *FRAME, None)
    return bool(crop and keeps(crop, scene.box) and area(crop) <= 0.5)


def trials(album, outside, brushed):
    """Successes on the first `TESTED` scenes. Each trial teaches with a sample of the others."""
    for seed in range(TRIALS):
        shown = random.Random(seed).sample(album[TESTED:], SHOWN)
        marked = [(scene.patches, strokes(scene.box)[:brushed]) for scene in shown[:MARKED]]
        subject = learn_subject(marked, [scene.patches for scene in shown], outside)
        yield sum(succeeds(subject, scene) for scene in album[:TESTED])


def load_encoder():
    tensors = weights.read(NETWORK.weights, MODELS, lambda done, total: None)
    return NETWORK.load(NETWORK.compile(tensors))


def build(encoder, photos, kind, seed, count=TESTED + MARKED * SHOWN, empty=SHOWN):
    chance = random.Random(seed)
    scenes = chance.sample(sorted((photos / "scenes").rglob("*.jpg")), count + empty)
    pets = chance.sample(sorted((photos / kind).rglob("*.jpg")), count)
    album = [paste(encoder, *pair, chance) for pair in zip(scenes[:count], pets, strict=True)]
    return album, [encoder.patches(np.asarray(backdrop(path))) for path in scenes[count:]]


def main(photos):
    encoder = load_encoder()
    for kind in ("individuals", "cats"):
        album, scenes = build(encoder, photos, kind, seed=2)
        for brushed, name in ((2, "pet and background"), (1, "pet only"), (0, "none")):
            for outside in (scenes, []) if not brushed else (scenes,):
                scores = list(trials(album, outside, brushed))
                print(
                    f"{kind}, strokes: {name}, {len(outside)} photos outside the album: "
                    f"{np.mean(scores):.0f} of {TESTED} ({min(scores)} to {max(scores)})",
                    flush=True,
                )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
