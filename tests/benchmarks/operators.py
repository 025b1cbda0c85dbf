"""The error of window operators on the jung pages, and their memory on a 12 MP picture.

python -m tests.benchmarks.operators PHOTOS
"""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from photosorter.learn.operator.classifiers import CLASSIFIERS
from photosorter.library.operators import apply_operator, evaluate_operator, train_operator

SETTINGS = [("neural", side, side) for side in (11, 15)] + [
    ("tree", 9, 7),
    ("logistic", 15, 15),
]
FOLDS = 5


def quiet(done, total):
    pass


def mistakes(work, train, test, classifier, window):
    """Wrong and counted pixels. Only ink counts, so each page is its own mask."""
    file = work / "pages.op"
    train_operator(
        train / "before", train / "after", file, train / "before", window, classifier, quiet
    )
    scores = evaluate_operator(file, test / "before", test / "after", test / "before", quiet)
    return np.sum([(score.wrong, score.counted) for score in scores], axis=0)


def fold(work, pages, index):
    """Folders to train and test on. The two halves of a page stay together."""
    names = sorted(path.name for path in (pages / "before").iterdir())
    for place, name in enumerate(names):
        part = "test" if place * FOLDS // len(names) == index else "train"
        for side in ("before", "after"):
            (folder := work / str(index) / part / side).mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes((pages / side / name).read_bytes())
    return work / str(index) / "train", work / str(index) / "test"


def errors(work, jung):
    folds = [fold(work, jung / "train", index) for index in range(FOLDS)]
    for classifier, *window in SETTINGS:
        crossed = np.divide(*sum(mistakes(work, *each, classifier, window) for each in folds))
        tested = np.divide(*mistakes(work, jung / "train", jung / "test", classifier, window))
        print(
            f"{classifier} {window}: cross-validated {crossed:.2%}, test {tested:.2%}", flush=True
        )


def make_large_pair(work, photo):
    picture = Image.open(photo).convert("RGB").resize((4000, 3000))
    wanted = picture.convert("L").point(lambda value: 255 * (value > 127))
    for side, image in (("before", picture), ("after", wanted)):
        (work / side).mkdir()
        image.save(work / side / "large.png", compress_level=1)


def peak(function, *arguments):
    function(*arguments)
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit // 2**20


def memory(work, photos):
    before, after, file = work / "before", work / "after", work / "large.op"
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        fresh.submit(make_large_pair, work, min((photos / "camera").iterdir())).result()
        for classifier in CLASSIFIERS:
            for step in (
                (train_operator, before, after, file, None, (15, 15), classifier, quiet),
                (apply_operator, file, before, work / "out", None, quiet),
            ):
                mebibytes = fresh.submit(peak, *step).result()
                print(f"12 MP, {classifier}, {step[0].__name__}: {mebibytes} MiB", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        errors(Path(scratch), Path(sys.argv[1], "jung"))
        memory(Path(scratch), Path(sys.argv[1]))
