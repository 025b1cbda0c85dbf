"""The commands, and through them `library.operators`."""

import argparse
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from photosorter.cli import operator as commands
from photosorter.errors import PhotoSorterError
from photosorter.learn.operator.classifiers import CLASSIFIERS

QUICK = ("--window", "3x3", "--classifier", "tree")


def run(*words):
    parser = argparse.ArgumentParser()
    commands.add(parser.add_subparsers(), argparse.ArgumentParser(add_help=False))
    args = parser.parse_args(["operator", *map(str, words)])
    return args.run(args).data


def save(path, pixels):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.asarray(pixels, np.uint8)).save(path)


def load(path):
    with Image.open(path) as picture:
        return np.asarray(picture)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def pages(tmp_path, monkeypatch):
    """Two pairs that invert a page, masks of their left halves, and an operator."""
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(("a.png", "sub/b.png")):
        page = np.random.default_rng(seed).integers(0, 2, (20, 30)) * 255
        save(f"before/{name}", page)
        save(f"after/{name}", 255 - page)
        save(f"masks/{name}", np.tile(np.arange(30) < 15, (20, 1)))
    run("train", "before", "after", "invert.op", *QUICK)


def test_the_offered_classifiers_are_those_that_exist():
    assert tuple(CLASSIFIERS) == commands.CLASSIFIERS


def test_apply_writes_the_learned_output_and_can_be_repeated():
    for _ in range(2):
        applied = run("apply", "invert.op", "before", "out")
    assert applied == {"files": [{"path": "a.png"}, {"path": "sub/b.png"}], "skipped": []}
    assert np.array_equal(load("out/sub/b.png"), load("after/sub/b.png"))
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.png", "sub"]


def test_only_a_masks_pixels_change_or_count():
    run("apply", "invert.op", "before", "out", "--mask", "masks")
    assert np.array_equal(load("out/a.png")[:, :15], load("after/a.png")[:, :15])
    assert np.array_equal(load("out/a.png")[:, 15:], load("before/a.png")[:, 15:])
    assert run("eval", "invert.op", "before", "out")["error"] == 0.5
    assert run("eval", "invert.op", "before", "out", "--mask", "masks")["error"] == 0


def test_colours_are_learned_from_and_written():
    # The two inputs are equally bright, and the partners differ in format.
    which = np.random.default_rng(0).integers(0, 2, (20, 30))
    save("colour/a.bmp", np.array([(255, 0, 0), (76, 76, 76)])[which])
    save("wanted/a.png", np.array([(1, 2, 250), (0, 200, 0)])[which])
    run("train", "colour", "wanted", "colour.op", *QUICK)
    run("apply", "colour.op", "colour", "out")
    assert np.array_equal(load("out/a.png"), load("wanted/a.png"))


def test_every_file_without_a_partner_is_named():
    Path("after/a.png").rename("after/c.png")
    with pytest.raises(PhotoSorterError, match=r"a\.png: no partner in after.*c\.png: no partner"):
        run("train", "before", "after", "new.op")


@pytest.mark.parametrize("folder", ["after", "masks"])
def test_a_pair_of_different_sizes_is_named(folder):
    save(f"{folder}/a.png", np.zeros((5, 6)))
    for command in (("train", "before", "after", "x"), ("eval", "invert.op", "before", "after")):
        with pytest.raises(PhotoSorterError, match=rf"{folder}.a\.png is 6x5 .*a\.png is 30x20"):
            run(*command, "--mask", "masks")


def test_an_output_of_many_shades_is_refused_by_name():
    save("after/a.png", np.arange(600).reshape(20, 30) % 256)
    with pytest.raises(PhotoSorterError, match=r"a\.png.*256 shades.*limit is 16"):
        run("train", "before", "after", "new.op")


def test_apply_names_a_damaged_picture_and_goes_on():
    Path("before/a.png").write_bytes(b"not a picture")
    applied = run("apply", "invert.op", "before", "out")
    assert applied["files"] == [{"path": "sub/b.png"}]
    assert [row["path"] for row in applied["skipped"]] == ["a.png"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("apply invert.op before before", "outside before"),
        ("apply invert.op before before/sub", "outside before"),
        ("apply invert.op before masks --mask masks", "outside masks"),
        ("apply invert.op before after", r"a\.png: already exists"),
        ("apply invert.op before invert.op", r"invert\.op"),
        ("train before after before/a.png", r"a\.png: already exists"),
        ("train before after nowhere/new.op", "nowhere: no such folder"),
        ("train before nowhere new.op", "nowhere"),
        ("apply before/a.png before out", r"a\.png: not an operator file"),
        ("eval missing.op before after", r"missing\.op: cannot be read"),
    ],
)
def test_a_mistaken_path_is_named_and_no_file_changes(command, message):
    was = contents()
    with pytest.raises(PhotoSorterError, match=message):
        run(*command.split())
    assert contents() == was


def test_the_defaults_find_the_letter_s_on_scanned_pages(shared_photos):
    train, test = (shared_photos / "jung" / part for part in ("train", "test"))
    run("train", train / "before", train / "after", "s.op", "--mask", train / "before")
    scored = run("eval", "s.op", test / "before", test / "after", "--mask", test / "before")
    assert scored["error"] <= 0.003
