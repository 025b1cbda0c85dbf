"""Analysing and exporting videos. It needs the `ffmpeg` command, which also films its clips."""

import resource
import subprocess
import sys
import time

from photosorter.library.core import Library
from photosorter.library.runtime.pool import cores
from photosorter.library.scan.examples import file_at
from photosorter.photos.colour import Space
from photosorter.photos.read import digest_file
from photosorter.photos.video.copying import PRESET, QUALITY
from photosorter.photos.video.filters import colour_table
from photosorter.share.formats import video
from photosorter.share.options import Item, Options
from tests.benchmarks.bench import peak_memory, spread, use_places

HEVC = ["libx265", "-preset", "ultrafast", "-x265-params", "log-level=none", "-b:v", "9M"]
PHONE_RATE = ["-b:v", "17M", "-maxrate", "17M", "-bufsize", "3M"]
SDR = ["-color_primaries", "bt709", "-color_trc", "bt709", "-colorspace", "bt709"]
HLG = ["-color_primaries", "bt2020", "-color_trc", "arib-std-b67", "-colorspace", "bt2020nc"]
# As phones record 1080p: 30 frames and a key frame a second.
KINDS = {
    "H.264": ["libx264", "-preset", "veryfast", *PHONE_RATE, "-pix_fmt", "yuv420p", *SDR],
    "HEVC": [*HEVC, "-pix_fmt", "yuv420p", *SDR],
    "HEVC, HDR": [*HEVC, "-pix_fmt", "yuv420p10le", *HLG],
}
EXPORTED = {"H.264": 60, "HEVC": 6, "HEVC, HDR": 3}  # seconds


def ffmpeg(*words):
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, words)], check=True)


def clip(arguments, work, kind, seconds):
    """One second's pan over a photo, with a sensor's noise, over and over."""
    second, whole = work / f"{kind}.mp4", work / f"{kind} {seconds}.mp4"
    if not second.exists():
        photo = next(each for each in spread(arguments.photos, 50) if each.suffix.lower() == ".jpg")
        pan = "scale=2200:1300,loop=30:1,crop=1920:1080:6*n:3*n,noise=alls=5:allf=t"
        given = "-r", 30, "-i", photo, "-f", "lavfi", "-i", "anoisesrc=r=48000", "-t", 1
        ffmpeg(*given, "-vf", pan, "-c:v", *KINDS[kind], "-g", 30, "-c:a", "aac", second)
    ffmpeg("-stream_loop", seconds - 1, "-i", second, "-c", "copy", whole)
    return whole


def times(work, *arguments):
    """By the clock, and of the processor, with any child's."""

    def now():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime

    start = now()
    work(*arguments)
    return [after - before for before, after in zip(start, now(), strict=True)]


def analysis(arguments, work):
    """In photos of the given folder, which should be a camera's."""
    use_places(work)
    with Library() as library:

        def cost(path):
            return min(times(library.analyser.analyse, file_at(str(path)))[1] for _ in range(2))

        photos = spread(arguments.photos, 40)
        photo = sum(map(cost, photos)) / len(photos)
        print(f"a photo takes {photo * 1000:.0f} ms of processor time")
        for kind in KINDS:
            for minutes in (1, 10):
                path = clip(arguments, work, kind, 60 * minutes)
                size = path.stat().st_size / 1e6
                print(f"{kind}, {minutes} min, {size:.0f} MB: {cost(path) / photo:.1f} photos")
                path.unlink()


def copy(path, seconds, size=2048):
    item = Item(0, str(path), digest_file(str(path)), 1, 1920, 1080, None, duration=seconds)
    with open(f"{path}.copy", "wb") as file:
        video.write(item, Options(size=size), file, cores(), lambda share: None)


def export(arguments, work):
    table = work / "table.raw"
    table.write_bytes((colours := colour_table(Space(9, 18))).tobytes())
    encoding = "-c:v", "libx264", "-preset", PRESET, "-crf", QUALITY, "-threads", cores()
    to_sdr = (
        *("-f", "rawvideo", "-pix_fmt", "rgb48le", "-s", "{0}x{0}".format(len(colours))),
        *("-i", table, "-filter_complex"),
        "[0]format=rgb48le[a];[a][1]haldclut,scale=out_color_matrix=bt709,format=yuv420p",
    )
    same = {
        "H.264": ("-c:v", "copy", "-bsf:v", "filter_units=pass_types=1-5|7-9"),
        "HEVC": encoding,
        "HEVC, HDR": (*to_sdr, *encoding),
    }
    for kind, seconds in EXPORTED.items():
        path = clip(arguments, work, kind, seconds)
        rest = "-c:a", "copy", "-map_metadata", -1, "-movflags", "faststart", work / "theirs.mp4"
        theirs, ours = times(ffmpeg, "-i", path, *same[kind], *rest), times(copy, path, seconds)
        print(
            f"{kind}, {seconds} s: {ours[0]:.1f} s, {ours[0] / theirs[0]:.2f}x ffmpeg's time,"
            f" and {ours[1] / theirs[1]:.2f}x its processor time"
        )


def memory(arguments, work):
    for kind, size, lengths in (("H.264", 2048, (60, 600)), ("HEVC", 640, (3, 30))):
        for seconds in lengths:
            path = clip(arguments, work, kind, seconds)
            print(f"peak memory, {kind} of {seconds} s at {size} px: ", end="", flush=True)
            argv = sys.executable, "-m", __name__, path, seconds, size
            subprocess.run(list(map(str, argv)), check=True)


if __name__ == "__main__":
    copy(sys.argv[1], *map(int, sys.argv[2:]))
    print(f"{peak_memory() / 2**20:.0f} MiB")
