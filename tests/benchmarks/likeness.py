"""The figures of docs/likeness.md: more like this, groups and bursts.

python -m tests.benchmarks.likeness PHOTOS [--features NAME] [similar] [groups] [bursts] [speed]
"""

import argparse
import time
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from photosorter.features import DEFAULT, METHODS, method_named, weights
from photosorter.learn.likeness import reduce
from photosorter.learn.likeness.bursts import stacks
from photosorter.learn.likeness.groups import groups
from photosorter.learn.likeness.similar import nearest
from photosorter.photos.decode import decode
from tests.conftest import MODELS
from tests.learn.shots import CHANGES, sketches

TOP, LARGE = 10, 100_000


class Photos:
    """The folder's photos and their vectors, each worked out once."""

    def __init__(self, folder, method):
        self.folder, self.method = folder, method
        self.pixels, self.vector = cache(self._pixels), cache(self._vector)
        state = b""
        if method.weights:
            state = method.compile(weights.read(method.weights, MODELS, lambda done, total: None))
        if method.fitting:
            sample = self.files("cats", 100) + self.files("dogs", 100) + self.files("other", 100)
            state = method.fitting.fit(method.fitting.describe(self.pixels(p)) for p in sample)
        self.encode = method.load(state).encode

    def _pixels(self, path):
        return decode(path.read_bytes(), self.method.side).pixels

    def _vector(self, path):
        return self.encode(self.pixels(path))[0]

    def files(self, name, most=None):
        return sorted(path for path in (self.folder / name).rglob("*") if path.is_file())[:most]

    def vectors(self, paths):
        return np.stack([self.vector(path) for path in paths])


def kinds(paths):
    return np.array([path.parent.name for path in paths])


def similar(photos):
    print("| Reducer | Same breed | Same dog | Results for a breed | Results for a scene |")
    breeds, dogs = photos.files("breeds"), photos.files("individuals")
    scenes = photos.vectors(photos.files("scenes", 100))
    for name in reduce.REDUCERS:
        precision, found, strangers = _search(photos.vectors(breeds), kinds(breeds), name, scenes)
        same_dog = _search(photos.vectors(dogs), kinds(dogs), name, scenes[:1])[0]
        print(f"| `{name}` | {precision:.1%} | {same_dog:.1%} | {found:.1f} | {strangers:.1f} |")


def _search(vectors, truth, name, outsiders):
    code = reduce.learn_code(vectors, name)
    codes = code.apply(vectors)

    def search(query, count):
        return nearest(codes, code.apply(query[None])[0], count, originals=(vectors, query))[0]

    hits = [
        truth[row] == truth[own]
        for own, query in enumerate(vectors)
        for row in search(query, TOP + 1)
        if row != own
    ]
    strangers = np.mean([len(search(query, TOP)) for query in outsiders])
    return np.mean(hits), len(hits) / len(vectors), strangers


def grouped(photos):
    print("| Folder | Kinds | Groups | Purity | Purity of the 8 most typical | Adjusted Rand |")
    pets = photos.files("cats", 300) + photos.files("dogs", 300)
    folders = {
        "300 cats, 300 dogs": pets,
        "The same, 200 scenes, 200 other": pets
        + photos.files("scenes", 200)
        + photos.files("other", 200),
        "Cat breeds": photos.files("breeds"),
        "Individual dogs": photos.files("individuals"),
    }
    for name, paths in folders.items():
        truth, labels = kinds(paths), np.zeros(len(paths))
        found = groups(photos.vectors(paths))
        for label, group in enumerate(found):
            labels[group] = label
        whole, typical = (_purity([truth[g[:most]] for g in found]) for most in (None, 8))
        print(
            f"| {name} | {len(set(truth))} | {len(found)} | {whole:.0%} | {typical:.0%} "
            f"| {adjusted_rand_score(truth, labels):.2f} |"
        )


def _purity(parts):
    commonest = sum(np.unique(part, return_counts=True)[1].max() for part in parts)
    return commonest / sum(map(len, parts))


def bursts(photos):
    print("| Second shot | Stacked, a second apart | Stacked, no dates |")
    paths = photos.files("cats", 60) + photos.files("dogs", 60) + photos.files("other", 30)
    count, firsts = len(paths), [photos.pixels(path) for path in paths]
    for name, change in CHANGES.items():
        random = np.random.default_rng(0)
        seconds = [change(picture, random) for picture in firsts]
        vectors = np.vstack([photos.vectors(paths), [photos.encode(shot)[0] for shot in seconds]])
        dates = np.concatenate([np.arange(count) * 600.0, np.arange(count) * 600.0 + 1])
        both = [stacks(vectors, sketches(firsts + seconds), at) for at in (dates, dates * np.nan)]
        print(f"| {name} |", *(f"{np.mean(each[:count] == each[count:]):.0%} |" for each in both))
    print("| Different photos | Stacked, a second apart | Stacked, no dates |")
    for name in ("individuals", "breeds", "scenes"):
        paths = photos.files(name)
        vectors, small = photos.vectors(paths), sketches(map(photos.pixels, paths))
        dates = np.arange(len(paths), dtype=float)
        both = [stacks(vectors, small, at) for at in (dates, dates * np.nan)]
        print(f"| {name} |", *(f"{len(paths) - len(set(each))} of {len(paths)} |" for each in both))


def speed(photos):
    """On real vectors and sketches, repeated with noise."""
    paths = photos.files("breeds") + photos.files("scenes")
    random = np.random.default_rng(0)
    rows, real = random.integers(len(paths), size=LARGE), photos.vectors(paths)
    noise = 0.2 * real.astype(float).std() * random.standard_normal(real[rows].shape, np.float32)
    vectors = np.clip(real[rows] + noise, real.min(), real.max()).astype(real.dtype)
    small = sketches(map(photos.pixels, paths))[rows] ^ random.integers(8, size=(LARGE, 192))
    print(f"| At {LARGE:,} photos | Seconds |")
    for name in reduce.REDUCERS:
        code = _timed(f"learn {name}", reduce.learn_code, vectors, name)
        codes = _timed(f"apply {name}", code.apply, vectors)
        _timed(f"search {name}", nearest, codes, codes[0], TOP, None, (vectors, vectors[0]))
    _timed("groups", groups, vectors)
    dates = np.where(rows % 2, np.arange(LARGE), np.nan)
    _timed("stacks", stacks, vectors, small.astype(np.uint8), dates)


def _timed(name, work, *arguments):
    start = time.process_time()
    result = work(*arguments)
    print(f"| {name} | {time.process_time() - start:.3f} |")
    return result


def main():
    parts = {"similar": similar, "groups": grouped, "bursts": bursts, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--features", choices=METHODS, default=DEFAULT)
    options = parser.parse_intermixed_args()
    photos = Photos(options.photos, method_named(options.features))
    for name in options.parts:
        parts[name](photos)
        print()


if __name__ == "__main__":
    main()
