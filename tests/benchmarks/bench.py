"""What the timing benchmarks share: private places, whole commands, and distinct files."""

import os
import re
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path

from photosorter.photos.finding.walk import find_photos

COMMAND = [sys.executable, "-m", "photosorter"]


def use_places(home):
    os.environ["PHOTOSORTER_CATALOG"] = str(home / "catalogue.db")
    os.environ["PHOTOSORTER_CACHE"] = str(home / "cache")
    os.environ["PHOTOSORTER_CONFIG"] = str(home / "config")


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def command(*words):
    """How long a whole run of the program takes."""
    argv = [*COMMAND, *map(str, words)]
    return seconds(lambda: subprocess.run(argv, check=True, stdout=subprocess.DEVNULL))


def peak_memory():
    """In bytes, on Linux. `getrusage` would count the parent's peak too."""
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def spread(photos, most):
    """Up to so many of a folder's photos, from all through it."""
    found = [Path(each.path) for each in find_photos(str(photos)).photos]
    return found[:: -(-len(found) // most)]


def distinct_copies(sources, folder, count):
    """The sources over and over, each with a tail of its own, so that none is known already."""
    folder.mkdir(parents=True)
    for number, source in enumerate(islice(cycle(sources), count)):
        tail = b"\0\0\0\x18free" + os.urandom(16)  # an empty box, to HEIC and AVIF
        (folder / f"{number:05}{source.suffix}").write_bytes(source.read_bytes() + tail)
    return sorted(folder.iterdir())
