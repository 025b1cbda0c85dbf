"""Which photos go, and which are taken back. How files are written is tested in share."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image, ImageFilter

from photosorter import cli
from photosorter.errors import PhotoSorterError
from photosorter.learn.albums.answers import Verdict
from photosorter.library.choice import Choice, choose
from photosorter.library.core import Library
from photosorter.library.export import plan_export, write_export
from photosorter.library.runtime import configuration
from photosorter.library.sharing.dragged_copies import DraggedCopies
from photosorter.library.sharing.friends import friend_named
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


def catalogue_dump():
    with closing(sqlite3.connect(configuration.catalogue_file())) as db:
        return list(db.iterdump())


def test_a_dry_run_says_the_same_and_writes_nothing(folder, out):
    run("label", *sorted(folder.glob("cat*"))[:3], "--album", "Cats")
    run("label", *sorted(folder.glob("scene*"))[:3], "--none")
    run("scan", folder)
    before, how = catalogue_dump(), ("export", folder, out, "--unsure", "--for", "Gran")
    planned = run(*how, "--dry-run")
    assert len(planned["files"]) > 3
    assert catalogue_dump() == before and not out.exists()
    assert run(*how) == planned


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
    assert names(out / "Cats from 2020-05-01 to 2020-05-02") == {"1.jpg", "2.jpg", "undated.jpg"}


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
    assert names(out / "Cats best of bursts") == {"blur 0.jpg", "other.jpg"}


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
    assert choose(library, sorting, Choice(left_out=frozenset({(1, 1)}))).rows[1].tolist() == [0]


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

    def meanwhile(phase, done, total):
        if done == 2:
            for place in (out, out.with_name("elsewhere")):
                statuses.append(cli.run(["export", str(folder), str(place), "--features=pixels"]))

    write_export(library, planned(library, out), meanwhile)
    assert (statuses, names(out / "Cats")) == ([1, 0], CATS)
    assert "another export is writing there" in capsys.readouterr().err
    assert export() == CATS


def test_a_plan_that_another_export_overtook_is_refused(export, library, out):
    export()
    earlier = planned(library, out, zip=True)
    export("--numbered")
    with pytest.raises(PhotoSorterError, match="changed since the preview"):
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


def test_a_square_crop_is_square(tmp_path, out, network_ready):
    folder = tmp_path / "pets"
    run("label", *(save(folder / f"{n}.jpg", "cat", n) for n in range(3)), "--album", "Cats")
    run("label", *(save(folder / f"view {n}.jpg", "scene", n) for n in range(3)), "--none")
    shapes = set()
    for file in run("export", folder, out, "--crop", "square", "--features", "network")["files"]:
        with Image.open(out / file["path"]) as copy:
            shapes.add(copy.width / copy.height)
    assert shapes == {1.0}


def test_dragged_copies_are_safe_and_leave_out_never_share(library, folder):
    retag(folder / "cat-00.jpg", note=b"at home")
    shutil.copy(folder / "cat-00.jpg", folder / "twin.jpg")
    library.scan()
    picked = [library.row(folder / name) for name in ("cat-00.jpg", "cat-01.jpg", "cat-02.jpg")]
    library.editor.never_share([picked[1]])
    (folder / "cat-02.jpg").unlink()
    (copy,) = DraggedCopies(library, library.sorting(), picked).write()
    assert copy.name == "cat-00.jpg"
    assert b"at home" not in copy.read_bytes()
    library.editor.never_share([library.row(folder / "twin.jpg")])
    assert DraggedCopies(library, library.sorting(), picked).write() == []


def test_a_drag_asks_the_catalogue_and_not_the_table(library, folder):
    library.scan()
    begun = DraggedCopies(
        library, library.sorting(), [library.row(secret := folder / "cat-00.jpg")]
    )
    run("label", secret, "--never-share")
    assert not library.table.marks(library.row(secret)).never_share
    assert begun.write() == []
    assert not DraggedCopies(library, library.sorting(), [library.row(secret)]).paths


def test_the_best_are_a_folder_and_zip_of_their_own_and_favourites_come_first(export, folder, out):
    export()
    for name in CATS - (best := export("--best", 2, "--dry-run")):
        run("label", folder / name, "--favourite")
    chosen = export("--best", 5, "--zip")
    assert len(chosen) == 5 and chosen > CATS - best
    with ZipFile(out / "Cats best 5.zip") as archive:
        assert {Path(name).name for name in archive.namelist()} == chosen
    assert (names(out / "Cats best 5"), names(out / "Cats")) == (chosen, CATS)
    assert export("--best", 2).isdisjoint(best)


def test_leaving_one_of_the_best_out_brings_in_the_next_and_keeps_the_rest(export, library):
    sorting = library.sort()
    first, *rest = choose(library, sorting, Choice(best=3)).rows[1].tolist()
    again = choose(library, sorting, Choice(best=3, left_out=frozenset({(1, first)}))).rows[1]
    assert len(again) == 3 and first not in again and set(rest) < set(again.tolist())


def test_a_selections_folder_tells_no_date_that_is_left_out(export, out):
    export("--since", "2001-02-03", "--no-date")
    assert [path.name for path in out.iterdir()] == ["Cats selection"]


def test_exclusive_does_not_count_an_album_that_lies_inside(export, folder):
    run("album", "Tom", "--inside", "Cats")
    run("label", folder / "cat-00.jpg", "--also", "Tom")
    assert export("--exclusive", "--album", "Cats") == CATS
    assert "cat-00.jpg" in export("--exclusive", "--album", "Tom")


def test_a_twin_is_held_back_and_taken_back_until_it_is_released(export, folder, out):
    with Image.open(folder / "cat-00.jpg") as secret:
        secret.reduce(2).save(folder / "chat.jpg", quality=60)
    run("label", folder / "chat.jpg", "--album", "Cats")
    export("--new", "--zip")
    run("label", folder / "cat-00.jpg", "--never-share")
    held = {"path": "chat.jpg", "reason": "looks like a photo that you never share"}
    assert run("export", folder, out)["held_back"] == [held]
    assert rows(folder)["chat.jpg"]["held_back"] and not rows(folder)["chat.jpg"]["albums"]
    assert not list(out.rglob("chat.jpg"))
    assert b"chat.jpg" not in next(out.glob("*.zip")).read_bytes()
    run("label", folder / "chat.jpg", "--may-share")
    assert "chat.jpg" in export() and not rows(folder)["chat.jpg"]["held_back"]


@pytest.mark.parametrize("loss", ["pictures", "answers"])
def test_an_album_that_lost_its_evidence_keeps_its_copies(folder, out, tmp_path, loss):
    examples = [save(tmp_path / f"old/{n}.jpg", seed=20 + n) for n in range(4)]
    run("label", *examples, "--album", "Kittens")
    run("label", *sorted(folder.glob("scene*"))[:3], "--none")
    how = "export", folder, out, "--unsure", "--album", "Kittens"
    sent = {Path(file["path"]).name for file in run(*how)["files"]}
    if loss == "answers":
        run("label", *examples, "--clear")
    shutil.rmtree(tmp_path / "old")
    shutil.rmtree(configuration.cache_folder())
    with closing(sqlite3.connect(configuration.catalogue_file())) as db, db:
        db.execute("DELETE FROM pictures")
    result = run(*how)
    assert sent and names(out / "Kittens") == sent == {Path(k["path"]).name for k in result["kept"]}
    assert "lost its examples" in result["warnings"][0]


def test_a_friend_remembers_albums_form_and_what_was_sent_but_no_selection(export, folder, out):
    run("label", folder / "dog-00.jpg", "--album", "Dogs")
    export()
    got = export(
        "--for", "Gran", "--album", "Cats", "--best", 2, "--size", 50, "--zip", "--no-date"
    )
    assert export("--for", " gran", "--new") == CATS - got
    batch = out / f"Cats for Gran {date.today()}"
    with Image.open(next(batch.glob("*.jpg"))) as copy:
        assert max(copy.size) == 50
    assert batch.with_suffix(".zip").exists()
    retag(folder / "cat-00.jpg")
    assert export("--for", "Gran", "--new") == set()
    assert export("--for", "Bob", "--new") == CATS | {"dog-00.jpg"}
    export("--for", "Gran", "--originals", "--no-zip")
    with Library() as library:
        assert friend_named(library, "Gran").options == Options(size=50, keep_date=False)


@pytest.mark.parametrize("name", [" ", "x" * 41, "a\x1b[2J"])
def test_a_friend_needs_a_proper_name(export, folder, out, capsys, name):
    assert cli.run(["export", str(folder), str(out), "--features=pixels", "--for", name]) == 1
    assert "friend's name" in capsys.readouterr().err and not out.exists()
