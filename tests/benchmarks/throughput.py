"""The first scan and the export, each beside what it can be compared with in the same run."""

import io
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pillow_heif
from PIL import Image

from photosorter.library.analysis.reading import SMALL
from photosorter.library.runtime.pool import cores
from tests.benchmarks.bench import COMMAND, command, distinct_copies, seconds, spread, use_places

SCANNED, EXPORTED, SAMPLED = 400, 128, 200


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
            scale = SMALL.least / max(image.size)
            image.draft("RGB", (int(image.width * scale), int(image.height * scale)))
            image.load()

    floor = on_all_cores(decode, files)
    print(f"bare decode: {SCANNED / floor:.1f} photos a second")
    for method in ("network", "cnn"):
        command("scan", work / "warm-up", "--features", method)
        ours = command("scan", work / "photos", "--features", method)
        print(f"scan, {method}: {SCANNED / ours:.1f} a second, {ours / floor:.1f}x the bare decode")


def gil(arguments, work):
    """py-spy samples two like scans: once the threads at work, once only the holder of the GIL."""
    spy = shutil.which("py-spy", path=Path(sys.executable).parent)
    if not spy:
        print("the GIL's share needs `pip install py-spy`")
        return
    use_places(work)
    sources, samples = spread(arguments.photos, SAMPLED), []
    distinct_copies(sources, work / "warm-up", 2)
    command("scan", work / "warm-up")
    for name, only in (("all", []), ("gil", ["--gil"])):
        distinct_copies(sources, work / name, SAMPLED)
        record = [spy, "record", "--nonblocking", "-f", "raw", "-o", work / "stacks", *only]
        subprocess.run([*record, "--", *COMMAND, "scan", work / name], capture_output=True)
        stacks = (work / "stacks").read_text().splitlines()
        samples.append(sum(int(s.split()[-1]) for s in stacks if "analyse (" in s))
    print(f"the GIL is held for {samples[1] / samples[0]:.1%} of the time spent analysing")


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


def gallery(arguments, work):
    use_places(work)
    distinct_copies(spread(arguments.photos, EXPORTED), work / "photos", EXPORTED)
    command("label", work / "photos", "--album", "All")
    command("sort", work / "photos")
    for state in ("first", "unchanged"):
        plain = command("export", work / "photos", work / "plain")
        paged = command("export", work / "photos", work / "paged", "--gallery")
        print(f"{state} gallery of {EXPORTED}: {paged / plain:.2f}x the time of a plain export")


HUGE = """
import sys, threading, time
from photosorter.photos.decode import decode
from photosorter.photos.read import read
from tests.benchmarks.bench import peak_memory
thread = threading.Thread(target=lambda: decode(read(sys.argv[1]), None))
start = last = time.perf_counter()
stall = 0
thread.start()
while thread.is_alive():
    time.sleep(0.001)
    stall, last = max(stall, time.perf_counter() - last), time.perf_counter()
peak = peak_memory() / 2**30
print(f"{last - start:.1f} s, {peak:.2f} GiB, longest stall {stall * 1000:.0f} ms")
"""


def huge(arguments, work):
    """A full decode of 200 megapixels: the folder's own if it has one so named, and a JPEG."""
    with Image.open(io.BytesIO(spread(arguments.photos, 1)[0].read_bytes())) as image:
        image.convert("RGB").resize((16320, 12240)).save(work / "200MP.jpg", quality=90)
    for path in (work / "200MP.jpg", *arguments.photos.rglob("200MP.*")):
        print(f"full decode of {path.name}: ", end="", flush=True)
        subprocess.run([sys.executable, "-c", HUGE, path], check=True)
