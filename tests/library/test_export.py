"""Which photos go, and which are taken back. How files are written is tested in share."""

import shutil
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from PIL import Image, ImageFilter

from photosorter import cli
from photosorter.errors import PhotoSorterError
from photosorter.learn.albums.answers import Verdict
from photosorter.library.choice import Choice, choose, without
from photosorter.library.export import loose_copies, plan_export, write_export
from photosorter.share.options import Options
from tests.drawn import draw
from tests.library.owner import retag, rows, run, save, set_time

CATS = {f"cat-0{seed}.jpg" for seed in range(6)}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def export(folder, out):
    """With every photo answered, and the cats in Cats. Gives the sources that went."""
    run("label", folder, "--none")
    run("label", *folder.glob("cat*"), "--album", "Cats")
    return lambda *how: {file["source"] for file in run("export", folder, out, *how)["files"]}


def names(folder):
    return {path.name for path in folder.glob("*.jpg")}


def test_a_dry_run_says_the_same_and_writes_nothing(export, out):
    assert export("--dry-run") == CATS
    assert not out.exists()
    assert export("--new") == CATS


def test_a_narrower_export_removes_nothing(export, folder, out):
    run("label", folder / "dog-00.jpg", "--album", "Dogs")
    assert export() == CATS | {"dog-00.jpg"}
    assert export("--album", "dogs") == {"dog-00.jpg"}
    assert export("--only", folder / "cat-01.jpg") == {"cat-01.jpg"}
    assert len(export("--best", 2, "--album", "Cats")) == 2
    assert export("--until", "1990-01-01") == set()
    assert (names(out / "Cats"), names(out / "Dogs")) == (CATS, {"dog-00.jpg"})


def test_dates_go_by_the_camera_and_else_by_the_file(tmp_path, out):
    folder = tmp_path / "dated"
    for seed, taken in enumerate(["04:30 23:59:59", "05:01 00:00:00", "05:02 23:59:59"]):
        save(folder / f"{seed}.jpg", seed=seed, taken=f"2020:{taken}")
    save(folder / "3.jpg", seed=3, taken="2020:05:03 00:00:00")
    set_time(save(folder / "undated.jpg", seed=4), 1588377600)  # 2 May, at midnight in UTC
    run("label", folder, "--album", "Cats")
    run("export", folder, out, "--since", "2020-05-01", "--until", "2020-05-02")
    assert names(out / "Cats") == {"1.jpg", "2.jpg", "undated.jpg"}


def test_a_batch_holds_only_what_was_never_sent(export, folder, out):
    export()
    retag(folder / "cat-00.jpg")
    assert export("--new") == set()
    run("label", folder / "dog-00.jpg", "--album", "Cats")
    assert export("--new") == names(out / f"Cats {date.today()}") == {"dog-00.jpg"}
    assert export("--new") == set()
    assert names(out / "Cats") == CATS


def test_the_sharpest_shot_stands_for_its_burst(tmp_path, out):
    folder = save(tmp_path / "burst/other.jpg", "scene").parent
    for blur in (0, 1, 1.5):
        draw("cat", 0).filter(ImageFilter.GaussianBlur(blur)).save(folder / f"blur {blur}.jpg")
    run("label", folder, "--album", "Cats")
    run("export", folder, out, "--best-of-bursts")
    assert names(out / "Cats") == {"blur 0.jpg", "other.jpg"}


def test_exclusive_leaves_out_and_takes_back_photos_of_two_albums(export, folder, out):
    run("label", folder / "cat-00.jpg", "--also", "Dogs")
    assert export() == CATS
    assert export("--exclusive") == names(out / "Cats") == CATS - {"cat-00.jpg"}


def test_unsure_photos_go_only_when_asked_for_and_come_first(library):
    library.scan()
    library.editor.choose([0], 1)
    sorting = library.sort()
    verdicts, scores = np.full_like(sorting.verdicts, Verdict.OUT), sorting.scores.copy()
    verdicts[:3, 0], scores[:3, 0] = (Verdict.IN, Verdict.IN, Verdict.UNSURE), (0.1, 0.9, 0.5)
    sorting = replace(sorting, verdicts=verdicts, scores=scores)
    plain, wide = (choose(library, sorting, Choice(unsure=asked)) for asked in (False, True))
    assert (plain.rows[1].tolist(), plain.unsure) == ([1, 0], 1)
    assert (wide.rows[1].tolist(), wide.unsure) == ([2, 1, 0], 0)
    assert choose(library, without(sorting, [(1, 1)]), Choice()).rows[1].tolist() == [0]


@pytest.mark.parametrize("how", [(), ("--unsure",)])
def test_an_export_holds_what_sort_lists(folder, out, how):
    run("label", *sorted(folder.glob("cat*"))[:3], "--album", "Cats")
    run("label", *sorted(folder.glob("scene*"))[:3], "--album", "Views")
    listed = {
        (path, album)
        for path, row in rows(folder).items()
        for album in row["albums"] + row["unsure"] * len(how)
    }
    assert {(f["source"], f["album"]) for f in run("export", folder, out, *how)["files"]} == listed


def test_never_share_beats_every_option_and_takes_the_copy_back(export, folder, out):
    export()
    run("label", secret := folder / "cat-00.jpg", "--never-share")
    assert export("--only", secret, "--unsure", "--originals", "--dry-run") == set()
    secret.unlink()
    export()
    assert names(out / "Cats") == CATS - {secret.name}


def planned(library, out, **options):
    sorting = library.sort()
    rows = choose(library, sorting, Choice()).rows
    return plan_export(library, sorting, rows, out, Choice(), Options(**options))


def test_a_second_export_is_refused_while_the_first_writes(export, library, folder, out, capsys):
    statuses = []

    def meanwhile(stage, done, total):
        if done == 2:
            for place in (out, out.with_name("elsewhere")):
                statuses.append(cli.run(["export", str(folder), str(place), "--features=pixels"]))

    write_export(library, planned(library, out), meanwhile)
    assert (statuses, names(out / "Cats")) == ([1, 0], CATS)
    assert "another export is writing there" in capsys.readouterr().err
    assert export() == CATS


def test_a_plan_that_another_export_overtook_is_refused(export, library, out):
    export("--originals")
    earlier = planned(library, out, originals=True, zip=True)
    export("--numbered")
    with pytest.raises(PhotoSorterError, match="another export has changed it"):
        write_export(library, earlier)
    assert names(out / "Cats") == {f"Photo 000{n}.jpg" for n in range(1, 7)}


def test_a_photo_marked_never_to_share_after_the_plan_does_not_go(export, library, folder, out):
    earlier = planned(library, out)
    run("label", folder / "cat-00.jpg", "--never-share")
    with pytest.raises(PhotoSorterError, match="never to share"):
        write_export(library, earlier)
    assert not out.exists()


def test_withdrawn_photos_leave_and_missing_ones_stay(export, folder, out, tmp_path):
    export()
    run("label", folder / "cat-00.jpg", folder / "cat-01.jpg", "--not", "Cats")
    (folder / "cat-01.jpg").unlink()
    (folder / "cat-02.jpg").unlink()
    (folder / "cat-03.jpg").write_text("damaged")
    export()
    assert names(out / "Cats") == CATS - {"cat-00.jpg", "cat-01.jpg"}
    run("label", other := save(tmp_path / "other/new.jpg", seed=9), "--album", "Cats")
    assert run("export", other.parent, out)["removed"] == []


def test_an_edit_replaces_its_originals_copy(export, folder, out):
    export()
    draw("cat", 0).crop((0, 0, 200, 200)).save(folder / "cat-00-edited.jpg")
    export()
    sizes = []
    for path in (out / "Cats").glob("*.jpg"):
        with Image.open(path) as copy:
            sizes.append(copy.size)
    assert sorted(sizes) == [(200, 200)] + [(400, 300)] * 5


def test_a_crop_has_its_shape_or_leaves_the_photo_whole(tmp_path, out, network_ready):
    folder = tmp_path / "pets"
    run("label", *(save(folder / f"{n}.jpg", "cat", n) for n in range(3)), "--album", "Cats")
    run("label", *(save(folder / f"view {n}.jpg", "scene", n) for n in range(3)), "--none")
    shapes = set()
    for file in run("export", folder, out, "--crop", "square", "--features", "network")["files"]:
        with Image.open(out / file["path"]) as copy:
            shapes.add(round(copy.width / copy.height, 1))
    assert 1.0 in shapes <= {1.0, 1.3}


def test_dragged_copies_are_safe_and_leave_out_never_share(library, folder):
    retag(folder / "cat-00.jpg", note=b"at home")
    shutil.copy(folder / "cat-00.jpg", folder / "twin.jpg")
    library.scan()
    picked = [library.row(folder / name) for name in ("cat-00.jpg", "cat-01.jpg", "cat-02.jpg")]
    library.editor.never_share([picked[1]])
    (folder / "cat-02.jpg").unlink()
    (copy,) = loose_copies(library, picked)
    assert copy.name == "cat-00.jpg"
    assert b"at home" not in copy.read_bytes()
    library.editor.never_share([library.row(folder / "twin.jpg")])
    assert loose_copies(library, picked) == []
