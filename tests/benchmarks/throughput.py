"""The first scan and the export, each beside what it can be compared with in the same run."""

import io
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pillow_heif
from PIL import Image

from photosorter.library.core import Library
from photosorter.library.pictures import THUMBNAIL_AT_LEAST
from photosorter.library.pool import cores
from photosorter.library.progress import Stage
from photosorter.photos.find import PhotoFile
from tests.benchmarks.bench import command, distinct_copies, seconds, spread, use_places

SCANNED, EXPORTED, SAMPLED = 400, 64, 100


def on_all_cores(work, files):
    pillow_heif.register_heif_opener(decode_threads=1)
    with ThreadPoolExecutor(cores()) as pool:
        return seconds(lambda: list(pool.map(work, files)))


def scan(arguments, work):
    """Against its floor: Pillow's cheapest decode that is large enough, and nothing else."""
    use_places(work)
    sources = spread(arguments.photos, SCANNED)
    distinct_copies(sources, work / "warm-up", 2)
    files = distinct_copies(sources, work / "photos", SCANNED)

    def decode(path):
        with Image.open(path) as image:
            scale = THUMBNAIL_AT_LEAST / max(image.size)
            image.draft("RGB", (int(image.width * scale), int(image.height * scale)))
            image.load()

    floor = on_all_cores(decode, files)
    print(f"bare decode: {SCANNED / floor:.1f} photos a second")
    for method in ("network", "cnn"):
        command("scan", work / "warm-up", "--features", method)
        ours = command("scan", work / "photos", "--features", method)
        print(f"scan, {method}: {SCANNED / ours:.1f} a second, {ours / floor:.1f}x the bare decode")


def gil(arguments, work):
    """A thread that wants the GIL all the time is kept waiting only while the worker holds it.

    That includes the hand-overs, so it is an upper bound. It needs a second, idle core.
    """
    use_places(work)
    files = distinct_copies(spread(arguments.photos, SAMPLED), work / "photos", SAMPLED)
    with Library() as library:
        analyser, spent = library.analyser, []
        analyser.analyse(PhotoFile(str(files[0]), 0, 0, 0), ())

        def worker():
            for path in files:
                analyser.analyse(PhotoFile(str(path), 0, 0, 0), ())
            spent.append(time.thread_time())

        thread = threading.Thread(target=worker)
        wall, own = time.perf_counter(), time.thread_time()
        thread.start()
        while not spent:
            pass
        waited = time.perf_counter() - wall - (time.thread_time() - own)
        thread.join()
    print(f"a worker holds the GIL for at most {waited / spent[0]:.1%} of its time")
    with Library(work / "photos") as library:
        serial = []
        library.scan(
            lambda stage, *_: stage is Stage.ANALYSING and serial.append(time.thread_time())
        )
    print(f"the thread that saves results adds {(serial[-1] - serial[0]) / spent[0]:.1%}")


def export(arguments, work):
    use_places(work)
    files = distinct_copies(spread(arguments.photos, EXPORTED), work / "photos", EXPORTED)
    command("scan", work / "photos")
    command("label", work / "photos", "--album", "All")
    command("sort", work / "photos")
    (work / "plain").mkdir()

    def plain(path):
        with Image.open(path) as image:
            scale = min(1, 2048 / max(image.size))
            size = round(image.width * scale), round(image.height * scale)
            resized = image.convert("RGB").resize(size, Image.Resampling.LANCZOS)
            resized.save(work / "plain" / f"{path.stem}.jpg", quality=85)

    theirs, ours = on_all_cores(plain, files), command("export", work / "photos", work / "out")
    print(
        f"export, whole command: {EXPORTED / ours:.1f} a second, {theirs / ours:.1f}x plain Pillow"
    )


HUGE = """
import resource, sys, threading, time
from photosorter.photos.decode import decode
from photosorter.photos.read import read
thread = threading.Thread(target=lambda: decode(read(sys.argv[1]), None))
start = last = time.perf_counter()
stall = 0
thread.start()
while thread.is_alive():
    time.sleep(0.001)
    stall, last = max(stall, time.perf_counter() - last), time.perf_counter()
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
print(f"{last - start:.1f} s, {peak:.2f} GiB, longest stall {stall * 1000:.0f} ms")
"""


def huge(arguments, work):
    """A full decode of 200 megapixels: the folder's own if it has one so named, and a JPEG."""
    with Image.open(io.BytesIO(spread(arguments.photos, 1)[0].read_bytes())) as image:
        image.convert("RGB").resize((16320, 12240)).save(work / "200MP.jpg", quality=90)
    for path in (work / "200MP.jpg", *arguments.photos.rglob("200MP.*")):
        print(f"full decode of {path.name}: ", end="", flush=True)
        subprocess.run([sys.executable, "-c", HUGE, path], check=True)
