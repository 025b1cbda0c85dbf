"""The figures of docs/storage.md on twins: how many are found, how many wrongly, and how quickly.

python -m tests.benchmarks.twins PHOTOS [found] [wrongly] [speed]

The thresholds were chosen on `cats`, `training`, `scenes` and the first half of `documents`,
which are not used here.
"""

import argparse
import io
import time
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter, ImageOps

from photosorter.learn.likeness import twins
from photosorter.photos.decode import decode
from photosorter.photos.traits import sketch

SETS = ("dogs", "everyday", "other", "breeds", "faces")


def saved(picture, quality=75):
    picture.save(file := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(file).convert("RGB")


def cut(picture, left, top, right, bottom):
    width, height = picture.size
    return picture.crop((left * width, top * height, right * width, bottom * height))


CHANGES = {
    "Saved again at JPEG quality 30": lambda p: saved(p, 30),
    "A third of the size": lambda p: p.reduce(3),
    "Brighter by half": lambda p: ImageEnhance.Brightness(p).enhance(1.5),
    "Black and white": lambda p: ImageOps.autocontrast(p.convert("L"), 3).convert("RGB"),
    "Turned a quarter": lambda p: p.rotate(90, expand=True),
    "Cut square": lambda p: ImageOps.fit(p, (min(p.size),) * 2),
    "Cut to the middle 80%": lambda p: cut(p, 0.1, 0.1, 0.9, 0.9),
    "Cut to 55%, off centre": lambda p: cut(p, 0.3, 0.1, 0.85, 0.65),
    "Moved by 2%": lambda p: cut(p, 0.02, 0.02, 1, 1),
    "Moved by 8%, tilted and blurred": lambda p: (
        cut(p, 0.08, 0.04, 1.08, 1.04).rotate(1.5).filter(ImageFilter.BoxBlur(2))
    ),
}


@cache
def pictures(photos):
    files = [path for name in SETS for path in sorted((photos / name).rglob("*.jp*g"))]
    files += sorted((photos / "documents").iterdir())[25:]
    return [(path, decode(path.read_bytes(), 384, 320).pixels) for path in files]


def seen(pixels):
    return np.frombuffer(sketch(pixels), np.uint8), twins.miniature(pixels)


def held(photos, taken, secrets):
    """Pairs of a photo's place and the secret that it is a twin of."""
    sketches, miniatures = zip(*photos, strict=True)
    for place, looks in twins.comparisons(np.array(sketches), np.array(taken), secrets):
        found = (look.secret for look in looks if look.finds(miniatures[place]))
        if secret := next(found, None):
            yield place, secret


def found(photos):
    some = [pixels for _, pixels in pictures(photos)[::18]]
    secrets = [twins.Secret.of(twins.miniature(p), 100 * n, n) for n, p in enumerate(some)]
    print(f"| Of {len(some)} | No date | The same second | Two seconds later |")
    for name, change in CHANGES.items():
        changed = [seen(np.asarray(saved(change(Image.fromarray(pixels))))) for pixels in some]
        shares = (
            sum(
                n == secret.said
                for n, secret in held(changed, np.arange(len(some)) * 100 + late, secrets)
            )
            for late in (np.nan, 0, 2)
        )
        print(f"| {name} |", " | ".join(f"{share / len(some):.0%}" for share in shares), "|")


def wrongly(photos):
    private, others = pictures(photos)[::4], [e for n, e in enumerate(pictures(photos)) if n % 4]
    secrets = [twins.Secret.of(twins.miniature(p), 100 * n, n) for n, (_, p) in enumerate(private)]
    described = [seen(pixels) for _, pixels in others]
    for name, late, count in (
        ("No date", np.nan, len(others)),
        ("The same second", 0, 300),
        ("Two seconds later", 2, len(private) - 1),
    ):
        some = (described[::3] if late >= 0 else described)[:count]
        pairs = list(held(some, np.arange(count) * 100 + late, secrets))
        print(f"{name}: {len(pairs)} of {count} are held back by {len(private)} others")
        if np.isnan(late):
            for place, secret in pairs:
                print("  ", others[place][0].name, private[secret.said][0].name)


def speed(photos):
    """100,000 photos are the real ones over and over, and 3,000 private ones are too."""
    every = [seen(pixels) for _, pixels in pictures(photos)]
    private, others = every[::2] + [(s, m[::-1].copy()) for s, m in every[::2]], every[1::2]
    start = time.process_time()
    secrets = [twins.Secret.of(picture, None, 0) for _, picture in private[:3000]]
    library = [others[n % len(others)] for n in range(100_000)]
    count = len(list(held(library, np.full(len(library), np.nan), secrets)))
    print(f"{len(secrets)} marks: {time.process_time() - start:.1f} s, {count} held back")


def main():
    parts = {"found": found, "wrongly": wrongly, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options.photos)


if __name__ == "__main__":
    main()
