"""The window and the commands at 1,000, 10,000 and 100,000 photos.

The libraries are made from a sample of the given photos, really scanned. Each further photo is a
file that holds one of their thumbnails, with a cache entry whose vector is that photo's, perturbed.
"""

import json
import os
import shutil
import subprocess
import sys
import time

import numpy as np

from photosorter.learn.vectors import unit
from photosorter.library.core import Library
from photosorter.photos.read import digest
from photosorter.store.records import Finding
from tests.benchmarks.bench import command, distinct_copies, spread, use_places

SAMPLE, IN_A_FOLDER, NEW = 1000, 500, 150
# Of a vector's own spread. Copies end up about as alike as two photos of one pet.
NOISE = 0.45


def build(sources, home, size):
    use_places(home)
    chance = np.random.default_rng(0)
    with Library(sources) as library:
        library.scan()
        loaded, cache = library.learner.loaded(), library.cache
        real = [library.table.digests[row] for row in loaded.rows]
        key, stages = library.analyser.key, [stage.key for stage in library.analyser.stages()]
        vectors = [library.analyser.unpack(cache.vectors(key, [each])[each]) for each in real]
        models = [(cache.thumbnail(each), cache.traits(each)) for each in real]
        for start in range(0, size, IN_A_FOLDER):
            (folder := home / "photos" / f"{start:06}").mkdir(parents=True)
            findings = []
            for number in range(start, min(start + IN_A_FOLDER, size)):
                (jpeg, traits), vector = (
                    models[number % len(real)],
                    vectors[number % len(real)],
                )
                data, path = jpeg + number.to_bytes(8), folder / f"IMG_{number}.jpg"
                path.write_bytes(data)
                file = path.stat()
                noise = chance.normal(0, NOISE, vector.shape) * vector.std(axis=1, keepdims=True)
                own = traits._replace(
                    camera_time=1.6e9 + 600 * number,
                    dated=1.6e9 + 600 * number,
                    date_source=1,
                    fingerprint=chance.bytes(len(traits.fingerprint)),
                    sketch=chance.bytes(len(traits.sketch)),
                )
                stamp = str(path), file.st_size, file.st_mtime_ns, file.st_ctime_ns
                stored = (vector + noise).clip(-127, 127).astype(vector.dtype).tobytes()
                results = dict(zip(stages, (own, jpeg, stored), strict=True))
                findings.append(Finding(*stamp, digest(data), None, own, results))
            cache.save(findings)


def teach(folder, albums, examples):
    """Albums besides Cats and Dogs, each from photos like one of the sample, and their looks."""
    with Library(folder) as library:
        library.scan()
        learner, cache, analyser = library.learner, library.cache, library.analyser
        loaded = learner.loaded()
        first = [library.table.paths[row].startswith(str(folder / "000000")) for row in loaded.rows]
        rows, points = loaded.rows[first], unit(loaded.wholes[first])
        for name in ("Cats", "Dogs"):
            library.editor.add_album(name)
        for number in range(albums - 2):
            nearest = rows[np.argsort(-points @ points[number])[:examples]]
            library.editor.add_album(f"Album {number}", nearest.tolist())
        # Closer looks take minutes in a large library, once. Here first looks stand in for them.
        for each in cache.encoded(analyser.key) - cache.encoded(analyser.closer_key):
            cache.save_vector(analyser.closer_key, each, cache.vectors(analyser.key, [each])[each])


def in_window(part, *folders):
    environment = os.environ | {"STARTED": str(time.time())}
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        environment.setdefault("QT_QPA_PLATFORM", "offscreen")
    argv = [sys.executable, "-m", "tests.benchmarks.window", part, *folders]
    output = subprocess.run(argv, env=environment, check=True, stdout=subprocess.PIPE).stdout
    figures = json.loads(output)
    if closing := figures.pop("closing", None):
        figures["close during a scan, ms"] = (time.time() - closing) * 1000
    return figures


def measure(arguments, home, size, work):
    use_places(home)
    for stale in (*home.glob("catalogue.db*"), *home.glob("config/*")):
        stale.unlink()
    folder, sources = home / "photos", spread(arguments.photos, NEW)
    one = next((folder / "000000").iterdir())
    figures = {"--help, ms": min(command("--help") for _ in range(3)) * 1000}
    figures["label, ms"] = min(command("label", one, "--clear") for _ in range(3)) * 1000
    teach(folder, arguments.albums, arguments.examples)
    in_window("warm_up", folder)  # brings the libraries and the vectors into the disk cache
    figures["scan command, unchanged, ms"] = command("scan", folder) * 1000
    figures |= in_window("start")
    distinct_copies(sources, work / f"new-{size}", NEW)
    figures |= in_window("new_folder", work / f"new-{size}")
    distinct_copies(sources, work / f"more-{size}", 4 * NEW)
    figures |= in_window("library", folder, work / f"more-{size}", work / f"out-{size}")
    with Library() as library:
        figures["cache, kB a photo, with the 24 MB network"] = library.cache.size() / size / 1000
    return figures


def run(arguments, work):
    store, results = arguments.keep or work, {}
    if not (store / "sample").exists():
        sources = spread(arguments.photos, SAMPLE)
        distinct_copies(sources, store / "sample", len(sources))
        use_places(store / "template")
        command("scan", store / "sample")
    for size in arguments.sizes:
        if not (home := store / str(size)).exists():
            shutil.copytree(store / "template", home)
            build(store / "sample", home, size)
        results[size] = measure(arguments, home, size, work)
    print(f"{'photos':52}", *(f"{size:9,}" for size in results))
    for name in next(iter(results.values())):
        print(f"{name:52}", *(f"{figures[name]:9,.0f}" for figures in results.values()))
