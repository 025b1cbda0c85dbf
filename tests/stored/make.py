"""Makes `format-1.zip`: what an owner of catalogue format 1 and operator format 1 has on disk.

Run it in a checkout of commit e78196d, with that checkout on `PYTHONPATH`:

    python make.py format-1.zip
"""

import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from photosorter import cli
from tests.drawn import draw


def run(*words):
    assert cli.run(list(map(str, words))) == 0


def make(home):
    from photosorter.learn.strokes import Stroke

    from photosorter.library.core import Library

    Path("photos").mkdir()
    for kind, count in ("cat", 4), ("dog", 2), ("scene", 2):
        for seed in range(count):
            draw(kind, seed, (128, 96)).save(f"photos/{kind}{seed}.jpg")
    run("scan", "photos", "--features", "pixels")
    run("label", *Path("photos").glob("cat*"), "--album", "Cats")
    run("label", *Path("photos").glob("dog*"), "--album", "Dogs")
    run("label", "photos/dog0.jpg", "--also", "Rëx")
    run("label", "photos/scene0.jpg", "--album", "Deleted")
    run("label", *Path("photos").glob("scene*"), "--none")
    run("label", "photos/cat3.jpg", "--never-share")
    with Library("photos", features="pixels") as library:
        library.scan()
        editor, album = library.editor, library.catalogue.album
        editor.change_album(album("Rëx").id, lambda a: replace(a, particular=True, strictness=0.5))
        editor.change_album(album("Deleted").id, lambda a: replace(a, deleted=True))
        editor.add_stroke(1, library.row("photos/cat0.jpg"), Stroke(True, 0.1, ((0.5, 0.5),)))
    run("export", "photos", "sent", "--features", "pixels", "--zip", "--gallery", "--album", "Cats")
    run("export", "photos", "exact", "--features", "pixels", "--originals", "--album", "Dogs")
    page = np.random.default_rng(0).integers(0, 2, (20, 30), np.uint8) * 255
    for folder, pixels in ("before", page), ("after", 255 - page):
        Path(folder).mkdir()
        Image.fromarray(pixels).save(f"{folder}/page.png")
    for kind in "tree", "logistic":
        run(
            "operator",
            "train",
            "before",
            "after",
            f"{kind}.op",
            "--window",
            "3x3",
            "--classifier",
            kind,
        )
    for file in home.glob("catalogue.db*"):  # the only change: no path of this computer stays
        with closing(sqlite3.connect(file, isolation_level=None)) as db:
            db.execute("UPDATE photos SET path = CAST(replace(path, ?, '') AS BLOB)", (str(home),))
            db.execute("VACUUM")


if __name__ == "__main__":
    target = Path(sys.argv[1]).absolute().with_suffix("")
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as other:
        os.environ["PHOTOSORTER_CATALOG"] = f"{home}/catalogue.db"
        os.environ["PHOTOSORTER_CACHE"] = os.environ["PHOTOSORTER_CONFIG"] = other
        os.chdir(home)
        make(Path(home))
        shutil.make_archive(str(target), "zip", home)
