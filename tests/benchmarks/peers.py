"""The first scan beside the indexing steps of rclip and Immich, each as a whole process.

These are not the products. rclip's steps are those of its `model.py` and `preprocess.py`, and
Immich's are the defaults of its configuration file. Both run CLIP's ViT-B/32 in float32: here it
has random weights, which cost the same. Their databases, servers and other jobs are left out.
"""

import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image

from photosorter.library.runtime.pool import cores

RACED = 150
SIDES = {"rclip": 256, "immich": 224}
RCLIP_BATCH = 8
IMMICH_PREVIEW, IMMICH_THUMBNAIL, IMMICH_QUALITY = 1440, 250, 80  # short sides


def vision_tower(side):
    from photosorter.features.networks.graph import RUNTIME, Graph

    graph, random, width = Graph(), np.random.default_rng(1), 768

    def noise(*shape):
        return graph.constant(random.uniform(-0.03, 0.03, shape))

    def linear(x, inputs, outputs):
        return graph.op("Add", graph.op("MatMul", x, noise(inputs, outputs)), noise(outputs))

    def normalised(x):
        return graph.norm(x, np.ones(width), np.zeros(width))

    pictures = graph.input("pictures", np.float32, ["count", 3, side, side])
    patches = graph.op("Conv", pictures, noise(width, 3, 32, 32), strides=[32, 32])
    flat = graph.op("Reshape", patches, graph.constant([0, width, -1], np.int64))
    tokens = graph.op("Transpose", flat, perm=[0, 2, 1])
    with_class = graph.op("Pad", tokens, graph.constant([0, 1, 0, 0, 0, 0], np.int64))
    x = normalised(graph.op("Add", with_class, noise(1 + (side // 32) ** 2, width)))
    for _ in range(12):
        three = [linear(normalised(x), width, width) for _ in "qkv"]
        attended = graph.op("MultiHeadAttention", *three, num_heads=12, domain=RUNTIME)
        x = graph.op("Add", x, linear(attended, width, width))
        wide = graph.op("QuickGelu", linear(normalised(x), width, 4 * width), domain=RUNTIME)
        x = graph.op("Add", x, linear(wide, 4 * width, width))
    first = graph.op("Gather", x, graph.constant(0, np.int64), axis=1)
    return graph.model(linear(normalised(first), width, 512))


def embedder(model, threads):
    import onnxruntime

    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(model, settings)
    return lambda pictures: session.run(None, {"pictures": np.stack(pictures)})


def clip_input(file, side):
    """The short side is shrunk to `side`, and the middle square is kept."""
    with Image.open(file) as image:
        size = [length * side // min(image.size) for length in image.size]
        small = np.asarray(image.convert("RGB").resize(size, Image.Resampling.BICUBIC))
    top, left = ((length - side) // 2 for length in small.shape[:2])
    square = small[top : top + side, left : left + side].transpose(2, 0, 1)
    return (square.astype(np.float32) - 115) / 68


def rclip(model, files):
    embed = embedder(model, cores())
    with ThreadPoolExecutor(cores()) as threads:
        inputs = threads.map(lambda file: clip_input(file, SIDES["rclip"]), files)
        while batch := list(islice(inputs, RCLIP_BATCH)):
            embed(batch)


def immich(model, files):
    import pyvips

    embed = embedder(model, 1)

    def shrunk(thumbnail, image, short):
        """libvips fits a picture inside a square, and Immich fits it around one."""
        long = short * max(image.width, image.height) // min(image.width, image.height)
        return thumbnail(long, height=long, size="down").copy_memory()

    def jobs(file):
        if file.suffix.lower() in (".heic", ".heif"):  # pip's libvips cannot decode these
            with Image.open(file) as whole:
                decoded = pyvips.Image.new_from_array(np.asarray(whole.convert("RGB")))
            preview = shrunk(decoded.thumbnail_image, decoded, IMMICH_PREVIEW)
        else:
            header = pyvips.Image.new_from_file(str(file))
            preview = shrunk(partial(pyvips.Image.thumbnail, str(file)), header, IMMICH_PREVIEW)
        shrunk(preview.thumbnail_image, preview, IMMICH_THUMBNAIL).webpsave_buffer(Q=IMMICH_QUALITY)
        jpeg = io.BytesIO(preview.jpegsave_buffer(Q=IMMICH_QUALITY))
        embed([clip_input(jpeg, SIDES["immich"])])

    with ThreadPoolExecutor(cores()) as threads:
        list(threads.map(jobs, files))


def race(arguments, work):
    from tests.benchmarks.bench import command, distinct_copies, seconds, spread, use_places

    use_places(work)
    sources = spread(arguments.photos, RACED)
    distinct_copies(sources, work / "warm-up", 2)
    photos = distinct_copies(sources, work / "photos", arguments.count or RACED)
    command("scan", work / "warm-up")
    took = {"Photo Sorter": command("scan", work / "photos")}
    for album, photo in zip(("Cats", "Dogs"), photos, strict=False):
        command("label", photo, "--album", album)
    sorting = command("sort", work / "photos")
    for peer, side in SIDES.items():
        (model := work / "peer.onnx").write_bytes(vision_tower(side))
        argv = sys.executable, "-m", __name__, peer, model, work / "photos"
        took[peer] = seconds(lambda argv=argv: subprocess.run(argv, check=True))
    for name, time in took.items():
        print(f"{name}: {(arguments.count or RACED) / time:.1f} photos a second")
    ours, *theirs = took.values()
    print(
        f"{min(theirs) / ours:.1f} times the faster peer,"
        f" and {min(theirs) / (ours + sorting):.1f} times with the first sort"
    )


if __name__ == "__main__":
    import pillow_heif

    pillow_heif.register_heif_opener()
    peer, model, folder = sys.argv[1:]
    {"rclip": rclip, "immich": immich}[peer](model, sorted(Path(folder).iterdir()))
