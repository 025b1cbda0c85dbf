"""Scans of a folder that answers as slowly as a network drive. It needs a C compiler."""

import os
import subprocess
from pathlib import Path
from unittest import mock

from photosorter.library.core import Library
from photosorter.library.scan.examples import file_at
from photosorter.store.records import Finding
from tests.benchmarks.bench import command, distinct_copies, spread, use_places

SCANNED, RESCANNED, IN_A_FOLDER = 400, 100_000, 100


def slow_command(work, delays, *words):
    source, library = Path(__file__).with_name("slow_drive.c"), work / "slow_drive.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-O", "-o", library, source, "-ldl"], check=True)
    preloaded = {"LD_PRELOAD": str(library), "SLOW_FOLDER": str(work / "slow")}
    with mock.patch.dict(os.environ, preloaded | delays):
        return command(*words)


def scan(arguments, work):
    use_places(work)
    sources = spread(arguments.photos, SCANNED)
    for name, count in (("warm-up", 2), ("local", SCANNED), ("slow", SCANNED)):
        distinct_copies(sources, work / name, count)
    command("scan", work / "warm-up")
    local = command("scan", work / "local")
    slow = slow_command(work, {"SLOW_FILE_MS": "30"}, "scan", work / "slow")
    print(f"first scan with 30 ms on each open and read: {local / slow:.0%} of the local speed")


def rescan(arguments, work):
    """The files are empty, and the cache holds one real photo's results for each."""
    use_places(work)
    with Library() as library:
        model = library.analyser.analyse(file_at(str(spread(arguments.photos, 1)[0])))
        dated = model.traits._replace(camera_time=1.6e9, dated=1.6e9, date_source=1)
        results = {k: dated if k.table == "traits" else b"" for k in model.results}
        for start in range(0, RESCANNED, IN_A_FOLDER):
            (folder := work / "slow" / f"{start // 5000}" / f"{start}").mkdir(parents=True)
            paths = [folder / f"IMG_{start + n}.jpg" for n in range(IN_A_FOLDER)]
            for path in paths:
                path.touch()
            files = (file_at(str(path)) for path in paths)
            library.cache.save([Finding(*f, os.urandom(32), None, dated, results) for f in files])
    local = command("scan", work / "slow")
    slow = slow_command(work, {"SLOW_FOLDER_MS": "2"}, "scan", work / "slow")
    print(f"rescan of {RESCANNED:,}: {local:.1f} s, and {slow:.1f} s with 2 ms on each call")
