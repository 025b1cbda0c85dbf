"""Search, on photos with known contents: python -m tests.benchmarks.search PHOTOS [PART ...]

PHOTOS is a folder of Pascal VOC photos, with PHOTOS.json beside it: for each file's name, a list of
[kind, hard to see, ...]. The large libraries are made from them as in scale.py. `--keep` keeps
those and the index for another run, since making them takes most of the time.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import mean, median

import numpy as np

from photosorter.library.core import Library
from photosorter.library.model.query import Query
from photosorter.library.model.views import Kind, Order, View, arrange
from photosorter.library.runtime.progress import quietly
from photosorter.library.search import model
from photosorter.library.search.index import KEY
from tests.benchmarks import scale
from tests.benchmarks.bench import peak_memory, seconds, use_places

QUERIES = {
    **{kind: f"a {kind}" for kind in ("bicycle", "boat", "bus", "cat", "dog", "horse", "sofa")},
    **{kind: f"{kind}s" for kind in ("bird", "car", "cow", "motorbike", "train")},
    "aeroplane": "an aeroplane",
    "sheep": "sheep",
    "diningtable": "a dining table",
}
ABSENT = ("a giraffe", "a zebra", "an octopus", "the northern lights", "sushi", "a gorilla")
SCREEN = 30


def labels(photos):
    """For each file's name, the kinds in it, and those of them that are plain to see."""
    listed = json.loads(photos.with_suffix(".json").read_text()).items()
    return {name: ({t[0] for t in its}, {t[0] for t in its if not t[1]}) for name, its in listed}


def shown(library, sorting, text, **how):
    """What the window would show, in its order."""
    found = library.finder.find(text, sorting, library.folders, **how)
    view = View(Kind.ALL, query=Query(words=found))
    return arrange(library.table, sorting, view, Order.NEWEST)


def first_sorting(library):
    """Without closer looks, which take minutes in a large library and do not touch a search."""
    library.scan()
    library.learner.learn(library.catalogue.albums())
    return library.sorting()


def quality(photos, home):
    use_places(home / "plain")
    with Library(photos, catalogue=Path(tempfile.mkdtemp(dir=home), "catalogue.db")) as library:
        sorting, known = library.sort(), labels(photos)
        library.finder.index()
        holds = [known[Path(path).name] for path in library.table.paths]

        def rates(kind, rows):
            plain = sum(kind in each[1] for each in holds)
            right = mean([kind in holds[row][0] for row in rows] or [0])
            return right, sum(kind in holds[row][1] for row in rows) / plain

        def report(name, results):
            right, found = np.mean([rates(*each) for each in results.items()], axis=0)
            print(f"{name}: {right:.0%} right, {found:.0%} of all there are")

        whole, quick = {kind: shown(library, sorting, q) for kind, q in QUERIES.items()}, {}
        for kind, text in QUERIES.items():
            vector = library.finder.words.vector(text)
            *_, odds = library.finder.explore(vector, sorting.shown, afresh=True)
            quick[kind] = shown(library, sorting, text, log_odds=odds)
        report("top 20", {kind: rows[:20] for kind, rows in whole.items()})
        report("all results", whole)
        report("--quick", quick)
        print("results for what is absent:", [len(shown(library, sorting, q)) for q in ABSENT])
        ids = {kind: library.editor.add_album(f"All {kind}").id for kind in QUERIES}
        for kind, text in QUERIES.items():
            library.editor.change_album(ids[kind], lambda a, t=text: replace(a, description=t))
        sorting = library.learn()
        for name, unsure in {"described, sure": False, "with the unsure": True}.items():
            members = {k: sorting.members(id, unsure=unsure).nonzero()[0] for k, id in ids.items()}
            report(name, members)
        groups = library.likeness.groups(12)
        for group in groups:
            kinds = [kind for row in group for kind in holds[row][1] - {"person"}] or ["person"]
            print(
                f"group of mostly {max(set(kinds), key=kinds.count)}:",
                library.finder.name_of(group),
            )


def large(photos, home, size):
    """Turns to its places. Returns its folder, and the source of each of its photos."""
    use_places(home / "plain")
    with Library(photos) as library:
        library.scan()
        sources = [Path(library.table.paths[row]).name for row in library.learner.loaded().rows]
    if not (own := home / str(size)).exists():
        shutil.copytree(home / "plain" / "cache", own / "cache")
        scale.build(photos, own, size)
    use_places(own)
    return own / "photos", lambda path: sources[int(Path(path).stem[4:]) % len(sources)]


def first(photos, home):
    """Each query starts from an empty index, with no tower loaded."""
    (folder, source_of), known, one_pass = large(photos, home, 10_000), labels(photos), 0.0
    for kind in ("bus", "sheep", "diningtable"):  # cats and dogs are found by their albums
        with Library(folder) as library:
            library.cache.forget_vectors(KEY)
            sorting, finder, text = first_sorting(library), library.finder, QUERIES[kind]
            start = time.perf_counter()
            for _ in finder.explore(finder.words.vector(text), sorting.shown):
                if len(rows := shown(library, sorting, text)[:SCREEN]) == SCREEN:
                    break
            took, looks = time.perf_counter() - start, finder.indexed()[0]
            one_pass = one_pass or seconds(finder.index, quietly, 100) / 100
            right = sum(kind in known[source_of(library.table.paths[row])][0] for row in rows)
            print(
                f"“{text}”: {right} of {SCREEN} right after {looks} looks and {took:.1f} s,",
                f"the time of {took / one_pass:.0f} passes",
            )
    print(f"the full index: {1 / one_pass:.1f} photos a second")


def query(photos, home):
    """Each copy is given its source's index entry, so that 100,000 need not really be indexed."""
    use_places(home / "plain")
    with Library(photos) as library:
        library.scan()
        library.finder.index()
        table, cache = library.table, library.cache
        pairs = zip(table.paths, table.digests, strict=True)
        entries = {Path(path).name: cache.vectors(KEY, [d])[d] for path, d in pairs if d}
    folder, source_of = large(photos, home, 100_000)
    with Library(folder) as library:
        library.scan()
        library.cache.close()
        before, done = library.cache.size(), library.cache.encoded(KEY)
        pairs = zip(library.table.paths, library.table.digests, strict=True)
        new = [each for each in pairs if each[1] not in done]
        for path, digest in new:
            library.cache.save_vector(KEY, digest, entries[source_of(path)])
        library.cache.close()
        if new:
            print(f"cache: {(library.cache.size() - before) / len(new):.0f} bytes a photo")
    argv = [sys.executable, "-m", "tests.benchmarks.search", folder, "timed"]
    subprocess.run(argv, check=True)


def timed(folder, home):
    """In a process of its own, for the sake of its peak memory."""
    with Library(folder) as library:
        sorting = first_sorting(library)
        library.finder.words.index.tower()
        print(f"first query: {seconds(shown, library, sorting, 'a birthday cake'):.1f} s")
        busy = time.process_time()
        times = [1000 * seconds(shown, library, sorting, text) for text in QUERIES.values()]
        busy = 1000 * (time.process_time() - busy) / len(times)
    print(f"later queries: median {median(times):.0f} ms, slowest {max(times):.0f} ms")
    print(f"processor time a query: {busy:.0f} ms")
    print(f"peak memory, with both towers: {peak_memory() / 2**30:.2f} GiB")


def main():
    parts = {"quality": quality, "first": first, "query": query}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    if not model.at_hand():
        model.download(quietly)
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.parts or parts:
            (parts | {"timed": timed})[name](arguments.photos, arguments.keep or Path(scratch))


if __name__ == "__main__":
    main()
