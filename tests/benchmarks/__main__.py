"""Every timing, on any folder of photos: python -m tests.benchmarks PHOTOS [PART ...]

Run it on an idle Linux machine. The window uses the current display, or none.
"""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from tests.benchmarks import drives, peers, scale, throughput, video


def main():
    parts = {
        "scan": throughput.scan,
        "peers": peers.race,
        "gil": throughput.gil,
        "export": throughput.export,
        "gallery": throughput.gallery,
        "huge": throughput.huge,
        "slow-scan": drives.scan,
        "slow-rescan": drives.rescan,
        "video-scan": video.analysis,
        "video-export": video.export,
        "video-memory": video.memory,
        "scale": scale.run,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--albums", type=int, default=20, help="how many `scale` has")
    parser.add_argument("--examples", type=int, default=5, help="how many each of those has")
    parser.add_argument("--count", type=int, help="how many photos `peers` is timed on")
    parser.add_argument("--keep", type=Path, help="keep the large libraries here, for another run")
    arguments = parser.parse_args()
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in arguments.parts or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](arguments, Path(scratch))


main()
