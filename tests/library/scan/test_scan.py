"""Scanning: only what is new, in bounded steps, and through every kind of trouble."""

import os
import shutil
import subprocess
import sys
import threading
import time
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from photosorter.errors import Cancelled, PhotoSorterError
from photosorter.library.core import Library
from photosorter.library.runtime import configuration
from photosorter.library.runtime.crash_guard import CRASHES
from photosorter.library.runtime.pool import Pool
from photosorter.library.runtime.progress import Phase
from tests.library.owner import rows, run, save, set_time


def at_photo(number, action):
    """A `Progress` that acts when this many photos are analysed."""
    return lambda phase, done, total: (phase, done) == (Phase.ANALYSING, number) and action()


def cancel():
    raise Cancelled


@pytest.fixture
def one_worker():
    configuration.Preferences(workers=1).save()


def test_a_second_scan_reads_only_what_is_new(folder, monkeypatch):
    assert run("scan", folder)["new"] == 18
    new, opened, real = save(folder / "new.jpg", "flower"), [], os.open
    monkeypatch.setattr(
        os, "open", lambda path, *a, **k: opened.append(path) or real(path, *a, **k)
    )
    assert run("scan", folder)["new"] == 1
    assert [path for path in opened if str(path).endswith(".jpg")] == [str(new)]


def test_a_moved_folder_is_not_analysed_again(folder):
    run("scan", folder)
    assert run("scan", folder.rename(folder.with_name("moved")))["new"] == 0


def test_the_newest_come_first_and_a_cancelled_scan_keeps_its_work(one_worker, folder, library):
    by_age = sorted(folder.iterdir(), key=lambda path: path.name[::-1])
    for age, path in enumerate(by_age):
        set_time(path, 10**9 - age)
    with pytest.raises(Cancelled):
        library.scan(at_photo(6, cancel))
    done = {path for path in by_age if library.table.analysed()[library.row(path)]}
    assert set(by_age[:3]) <= done <= set(by_age[:9])
    assert run("scan", folder)["new"] == 12


def test_a_consumer_that_pauses_or_leaves_holds_the_work_back():
    pool, started = Pool(2), []
    results = pool.imap(started.append, count())
    next(results)
    time.sleep(0.05)
    results.close()
    pool.close()
    assert 1 <= len(started) <= 6


def test_the_owner_can_answer_while_a_scan_is_paused(library, folder):
    paused, go = threading.Event(), threading.Event()
    scan = threading.Thread(
        target=library.scan, args=[at_photo(1, lambda: (paused.set(), go.wait()))]
    )
    scan.start()
    assert paused.wait(60)
    library.editor.choose(range(18), 1)
    go.set()
    scan.join()
    assert library.sort().members(1).sum() == library.catalogue.picture_count() == 18


def test_a_drive_unplugged_mid_scan_is_taken_up_when_it_returns(one_worker, library, folder):
    away = folder.with_name("away")
    done = library.scan(at_photo(2, lambda: folder.rename(away)))
    assert 0 < len(library.skipped()) == 18 - done
    with pytest.raises(PhotoSorterError, match="cannot be read"):
        library.scan()
    away.rename(folder)
    assert (library.scan(), library.skipped()) == (18 - done, [])


def test_a_passing_failure_of_every_file_is_tried_again(library, folder):
    away = folder.with_name("away")
    assert library.scan(at_photo(0, lambda: folder.rename(away))) == 0
    away.rename(folder)
    assert (library.scan(), library.skipped()) == (18, [])


def test_an_empty_mount_point_costs_no_analysis(folder, tmp_path):
    other = save(tmp_path / "laptop/a.jpg", "flower").parent
    with Library(folder, other, features="pixels") as library:
        library.scan()
        away = folder.rename(tmp_path / "away")
        folder.mkdir()
        library.scan()
        assert library.table.shown().sum() == 1
        folder.rmdir()
        away.rename(folder)
        assert (library.scan(), library.table.shown().sum()) == (0, 19)


def test_a_damaged_file_is_reported_until_it_is_replaced(folder):
    (folder / "bad.jpg").write_text("not found")
    for _ in range(2):
        assert [each["path"] for each in run("scan", folder)["skipped"]] == ["bad.jpg"]
    save(folder / "bad.jpg", "flower")
    assert run("scan", folder)["skipped"] == []


def test_a_deleted_photo_leaves_no_thumbnail_behind(library, folder):
    library.scan()
    digest = library.table.digests[library.row(folder / "cat-00.jpg")]
    (folder / "cat-00.jpg").unlink()
    library.scan()
    assert library.cache.thumbnail(digest) is None


CRASHING_DECODER = """
import faulthandler, photosorter.photos.decode as decoder
real = decoder.decode
decoder.decode = lambda data, *a, **k: (
    faulthandler._sigsegv() if data.endswith(b"crash") else real(data, *a, **k)
)
"""


def test_a_file_that_crashes_its_decoder_does_so_once(folder, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(CRASHING_DECODER)
    bad = folder / "cat-03.jpg"
    bad.write_bytes(bad.read_bytes() + b"crash")
    run("label", bad, "--album", "Cats")  # as an example, it is wanted by every later scan
    other = save(tmp_path / "other/a.jpg").parent

    def scan(where):
        argv = [sys.executable, "-m", "photosorter", "scan", where, "--features", "pixels"]
        project = Path(__file__).parents[3]
        env = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{project}"}
        return subprocess.run(argv, env=env, cwd=tmp_path, capture_output=True, text=True)

    assert scan(folder).returncode not in (0, 1)
    assert scan(other).returncode == 0
    lines = scan(folder).stdout.splitlines()
    assert lines[0].startswith("17 photos")
    assert lines[1:] == [f"Skipped cat-03.jpg: {CRASHES}"]


def test_the_codebook_is_refitted_when_outgrown_and_never_mixed(tmp_path):
    for seed in range(2):
        save(tmp_path / f"photos/{seed}.jpg", seed=seed)
    with Library(tmp_path / "photos", features="codebook") as library:
        library.scan()
        first = library.analyser.key
        save(tmp_path / "photos/2.jpg", seed=2)
        assert (library.scan(), library.analyser.key) == (1, first)
        for seed in range(3, 8):
            save(tmp_path / f"photos/{seed}.jpg", seed=seed)
        assert library.scan() == 8
        assert library.analyser.key != first
        assert not library.cache.encoded(first)
        assert len(library.learner.loaded().rows) == 8


def test_the_codebook_copes_with_a_folder_of_no_pictures(tmp_path):
    (tmp_path / "bad.jpg").write_text("not found")
    assert len(run("sort", tmp_path, "--features", "codebook")["skipped"]) == 1


def scores(folder):
    with Library(folder, features="pixels") as library:
        sorting = library.sort()
        return sorting.scores[[library.row(path) for path in sorted(folder.iterdir())]]


def test_guesses_do_not_depend_on_the_caches_history(folder, tmp_path):
    examples = [save(tmp_path / f"old/{seed}.jpg", seed=seed) for seed in range(20, 23)]
    run("scan", tmp_path / "old")
    run("label", *examples, folder / "cat-00.jpg", "--album", "Cats")
    run("label", folder / "dog-00.jpg", "--album", "Dogs")
    warm = scores(folder)
    assert len(np.unique(warm)) > 10

    shutil.rmtree(configuration.cache_folder())
    assert (scores(folder) == warm).all()

    shutil.rmtree(configuration.cache_folder())
    away = (tmp_path / "old").rename(tmp_path / "away")
    late = (folder / "cat-01.jpg").rename(tmp_path / "late.jpg")
    save(folder / "passing.jpg", "flower")
    scores(folder)
    (folder / "passing.jpg").unlink()
    away.rename(tmp_path / "old")
    late.rename(folder / "cat-01.jpg")
    assert (scores(folder) == warm).all()


def test_an_example_teaches_in_the_very_scan_that_finds_it_deleted(folder):
    run("scan", folder)
    run("label", folder / "cat-00.jpg", "--album", "Cats")
    (folder / "cat-00.jpg").unlink()
    at_once = scores(folder)
    assert at_once.any()
    assert (scores(folder) == at_once).all()


def test_examples_sort_a_new_folder_after_their_files_and_the_cache_are_gone(
    folder, tmp_path, request
):
    for kind, album in ("cat", "Cats"), ("dog", "Dogs"):
        examples = [save(tmp_path / f"old/{kind}{seed}.jpg", kind, seed) for seed in range(20, 24)]
        run("label", *examples, "--album", album)
    run("scan", tmp_path / "old")
    shutil.rmtree(tmp_path / "old")
    shutil.rmtree(configuration.cache_folder())
    request.getfixturevalue("network_ready")
    found = rows(folder, "--features", "network")
    for kind, album in ("cat", "Cats"), ("dog", "Dogs"):
        members = [path for path, row in found.items() if album in row["albums"]]
        assert len(members) >= 4
        assert all(path.startswith(kind) for path in members)
