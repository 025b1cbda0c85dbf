"""The pictures that the heads learn from, and what is known of each.

The folder's layout is in docs/training.md. Its `everyday/` is never trained on.
"""

import json
import random
import zlib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from photosorter.photos.decode import decode
from photosorter.photos.pixels import Pixels
from training import screens

FOLDS = 3
SIDE = 384
# In ImageNet's own order the animals come first, and these are the mammals among them.
LAST_ANIMAL, MAMMALS = "n02660000", ("n01870000", "n02511000")
FURNITURE = {"chair", "sofa", "diningtable", "pottedplant", "bottle", "tvmonitor", "person"}
NO_PET = {"cats": False, "dogs": False}
Labels = dict[str, bool]
"""A head that is not named learns nothing from the picture."""


@dataclass(frozen=True)
class Picture:
    recipe: str
    """How it is made from its sources: see `pixels_of`."""
    sources: tuple[str, ...]
    seed: int = 0
    labels: Labels = field(default_factory=dict, compare=False)

    @property
    def fold(self) -> int:
        return fold_of(self.sources[0]) if self.sources else self.seed % FOLDS


def fold_of(name: str) -> int:
    """All photos of one dog, breed or person are left out together."""
    whole = name.count("/") > 1 and "/others/" not in name
    return zlib.crc32((name.rpartition("/")[0] if whole else name).encode()) % FOLDS


def names(folder: Path, part: str) -> list[str]:
    found = (path for path in (folder / part).rglob("*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in found)


def things(folder: Path, part: str) -> dict[str, dict[str, float]]:
    """For each snapshot, the largest share of it that each kind covers: 0 if it is hard to see."""
    found: dict[str, dict[str, float]] = {}
    for name, listed in json.loads((folder / f"{part}.json").read_bytes()).items():
        areas = found[f"{part}/{name}"] = {}
        for kind, faint, left, top, right, bottom in listed:
            area = 0 if faint else max((right - left) * (bottom - top), 1e-4)
            areas[kind] = max(areas.get(kind, 0), area)
    return found


def snapshots(folder: Path, part: str) -> list[Picture]:
    found = []
    for name, areas in things(folder, part).items():
        labels = {"documents": False}
        for head, kind in (("cats", "cat"), ("dogs", "dog"), ("people", "person")):
            if areas.get(kind) != 0:
                labels[head] = kind in areas
        person = areas.get("person", 0)
        other = max((area for kind, area in areas.items() if kind not in FURNITURE), default=0)
        if person > max(0.05, 4 * other) or person <= other:
            labels["portraits"] = person > other
        found.append(Picture("photo", (name,), 0, labels))
    return found


def photos(folder: Path) -> list[Picture]:
    pet = {"documents": False, "portraits": False}
    sets = {
        "cats": pet | {"cats": True, "dogs": False},
        "breeds": pet | {"cats": True, "dogs": False},
        "dogs": pet | {"cats": False, "dogs": True},
        "individuals": pet | {"cats": False, "dogs": True},
        "faces": NO_PET | {"people": True, "portraits": True, "documents": False},
        "documents": NO_PET | {"people": False, "portraits": False, "documents": True},
        "scenes": NO_PET | {"portraits": False, "documents": False},
    }
    found = snapshots(folder, "training")
    for part, labels in sets.items():
        found += [Picture("photo", (name,), 0, labels) for name in names(folder, part)]
    for name in names(folder, "other"):
        # Things, unlike animals, are often held by someone, and some are print.
        animal = pet | {"people": False} if Path(name).name < LAST_ANIMAL else {}
        found.append(Picture("photo", (name,), 0, NO_PET | animal))
    return found


def made(real: list[Picture]) -> list[Picture]:
    """Small subjects, two subjects, close-ups of wild animals, and screens with photos on them."""
    chance, found = random.Random(0), []

    def add(recipe: str, labels: Labels, *sources: Picture) -> None:
        seed = FOLDS * len(found) + fold
        found.append(Picture(recipe, tuple(each.sources[0] for each in sources), seed, labels))

    def pets_of(*sources: Picture) -> Labels:
        return {head: any(each.labels[head] for each in sources) for head in NO_PET}

    for fold in range(FOLDS):
        own = [each for each in real if each.fold == fold and NO_PET.keys() <= each.labels.keys()]
        pets = [each for each in own if each.sources[0].startswith(("cats/", "dogs/"))]
        others = {Path(e.sources[0]).name: e for e in own if e.sources[0].startswith("other/")}
        wild = [each for name, each in others.items() if MAMMALS[0] < name < MAMMALS[1]]
        places = [e for e in own if e.sources[0].startswith(("training/", "scenes/"))]
        places = [each for each in places if not any(pets_of(each).values())]
        for animal in wild * 5:
            add("close", animal.labels, animal)
        for _ in range(170):
            subject = chance.choice(chance.choice((pets, pets, pets, wild, [*others.values()])))
            add("inset", pets_of(subject) | {"documents": False}, subject, chance.choice(places))
        for _ in range(80):
            pair = chance.choice(pets), chance.choice(chance.choice((pets, pets, pets, wild)))
            add("pair", pets_of(*pair) | {"documents": False}, *pair)
        for _ in range(110):
            shown = chance.choice(chance.choice((pets, own)))
            add("screen", pets_of(shown) | {"documents": True}, shown)
        nothing = NO_PET | {"people": False, "portraits": False}
        for _ in range(20):
            add("screen", nothing | {"documents": True})
            add("page", nothing | {"documents": True}, *chance.sample(places, chance.randrange(2)))
            add("drawing", nothing | {"documents": False})
            # A tall photo is no screenshot.
            add("tall", {"documents": False}, chance.choice(chance.choice((pets, places))))
    return found


def pixels_of(folder: Path, picture: Picture) -> Pixels:
    """As a scan would see it."""
    chance = random.Random(picture.seed)
    read = [decode((folder / name).read_bytes(), SIDE).pixels for name in picture.sources]
    if picture.recipe == "photo":
        return read[0]
    images = [Image.fromarray(pixels) for pixels in read]
    first = next(iter(images), None)
    match picture.recipe, images:
        case "close", [photo]:
            share, (width, height) = chance.uniform(0.55, 0.95), photo.size
            left, top = ((1 - share) * chance.uniform(0.2, 0.8) * side for side in photo.size)
            image = photo.crop((left, top, left + share * width, top + share * height))
            image = ImageOps.mirror(image) if chance.random() < 0.5 else image
        case "inset", [subject, place]:
            image = ImageOps.contain(place, (SIDE, SIDE))
            inset = ImageOps.contain(
                subject, (int(min(image.size) * chance.uniform(0.3, 0.7)),) * 2
            )
            x, y = (chance.randint(0, a - b) for a, b in zip(image.size, inset.size, strict=True))
            image.paste(inset, (x, y))
        case "pair", [_, _]:
            image, cut = (
                Image.new("RGB", (SIDE, chance.randint(200, 300))),
                chance.randint(150, 234),
            )
            chance.shuffle(images)
            image.paste(ImageOps.fit(images[0], (cut, image.height)))
            image.paste(ImageOps.fit(images[1], (SIDE - cut, image.height)), (cut, 0))
        case "tall", [photo]:
            image = ImageOps.fit(photo, (chance.randint(170, 220), SIDE))
        case "screen", _:
            image = screens.screenshot(chance, first)
        case "page", _:
            image = screens.page(chance, first)
        case _:
            image = screens.drawing(chance)
    image.thumbnail((SIDE, SIDE))
    return np.asarray(image)
