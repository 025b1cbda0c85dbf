import io
import os
import shutil
from datetime import datetime

import pytest
from PIL import Image

from photosorter.library.core import Library
from photosorter.library.model.local_clock import as_datetime
from photosorter.library.runtime.progress import quietly
from photosorter.photos.decode import decode
from tests.library.owner import answered, rows, run, save
from tests.photos.drawing import lightroom_crop, saved, scene, xmp

LEFT_HALF = lightroom_crop(0, 0, 0.5, 1)


@pytest.fixture
def folder(tmp_path):
    return save(tmp_path / "photos/a.jpg").parent


def scan(library):
    return library.scanner.scan(library.folders, quietly)


def shape(library, name="a.jpg"):
    """As the table, the thumbnail and the large view all have it."""
    row = library.table.row_at(os.path.join(library.folders[0], name))
    pictures = library.pictures.small(row), library.pictures.large(row, 1000)
    (only,) = {library.table.size(row), *(each.shape[1::-1] for each in pictures)}
    return only


def test_a_sidecar_that_comes_changes_and_goes_is_followed(library, folder):
    scan(library)
    sidecar, first = folder / "a.jpg.xmp", library.table.row_at(str(folder / "a.jpg"))
    for packet, expected in (LEFT_HALF, (100, 150)), (xmp(tiff_Orientation=6), (150, 200)):
        sidecar.write_bytes(packet)
        assert (scan(library), shape(library), scan(library)) == (1, expected, 0)
    assert library.table.row_at(str(folder / "a.jpg")) != first  # so no view keeps its picture
    sidecar.unlink()
    with Library(folder, features="pixels") as reopened:
        assert (scan(reopened), shape(reopened)) == (1, (200, 150))


def test_new_stars_count_without_a_new_analysis(folder):
    (folder / "a.jpg.xmp").write_bytes(LEFT_HALF)
    assert not rows(folder)["a.jpg"]["favourite"]
    (folder / "a.jpg.xmp").write_bytes(lightroom_crop(0, 0, 0.5, 1, xmp_Rating=5))
    with Library(folder, features="pixels") as library:
        assert scan(library) == 0
    assert rows(folder)["a.jpg"]["favourite"]


def test_a_sidecars_stars_replace_those_inside_the_photo(folder):
    (folder / "a.jpg").write_bytes(saved(scene(), "JPEG", xmp=xmp(xmp_Rating=5)))
    assert rows(folder)["a.jpg"]["favourite"]
    (folder / "a.xmp").write_bytes(xmp(xmp_Rating=0))
    assert not rows(folder)["a.jpg"]["favourite"]


@pytest.mark.parametrize("cropped", ["a", "IMG-20190714-WA0001"])
def test_identical_files_share_their_crops_and_their_dates(library, folder, cropped):
    copy = shutil.copy(folder / "a.jpg", folder / "IMG-20190714-WA0001.jpg")
    (folder / f"{cropped}.xmp").write_bytes(LEFT_HALF)
    scan(library)
    assert shape(library) == shape(library, copy.name) == (100, 150)
    row = library.table.row_at(str(folder / "a.jpg"))
    assert as_datetime(library.table.taken([row])[0]) == datetime(2019, 7, 14, 12)
    assert scan(library) == 0
    copy.unlink()
    scan(library)
    assert shape(library)[0] == (100 if cropped == "a" else 200)
    assert library.table.approximate([library.table.row_at(str(folder / "a.jpg"))]).all()


def test_the_cameras_date_comes_before_the_name(folder):
    save(folder / "2001-02-03.jpg", seed=1, taken="2019:07:14 10:20:30")
    save(folder / "2001-02-04.jpg", seed=2)
    for _ in ("scanned", "remembered"):
        days = [rows(folder)[f"2001-02-0{day}.jpg"]["taken"][:10] for day in (3, 4)]
        assert days == ["2019-07-14", "2001-02-04"]


def test_a_damaged_sidecar_is_listed_until_it_is_mended(folder):
    (folder / "a.xmp").write_bytes(b"<x")
    for _ in ("read", "remembered"):
        (skipped,) = run("scan", folder)["skipped"]
        assert skipped["path"] == "a.xmp" and "damaged XMP" in skipped["reason"]
    (folder / "a.xmp").write_bytes(xmp())
    assert not run("scan", folder)["skipped"]


def test_a_new_crop_inside_a_file_keeps_its_answers(folder):
    (folder / "a.jpg").unlink()
    (path := folder / "a.webp").write_bytes(saved(scene(), "WEBP"))
    run("label", path, "--album", "Cats")
    rows(folder)
    path.unlink()
    (folder / "b.webp").write_bytes(saved(scene(), "WEBP", xmp=LEFT_HALF))
    assert answered(folder) == {"b.webp": ["Cats"]}


@pytest.mark.parametrize("edit_is_known", [False, True])
@pytest.mark.parametrize("mark", [["--never-share"], ["--album", "Cats"]])
def test_marks_on_an_original_pass_to_the_edit_that_hides_it(folder, mark, edit_is_known):
    other = save(folder / "other.jpg", "dog")
    run("label", folder / "a.jpg", *mark)
    if edit_is_known:
        run("label", other, "--favourite")
    rows(folder)
    other.rename(folder / "a_edited.jpeg")
    (row,) = rows(folder).values()
    assert row["answered"] and "Cats" in row["albums"] if "Cats" in mark else row["never_share"]


def exported(folder, *options):
    """The size of each JPEG in the destination, by name."""
    run("export", folder, out := folder.with_name("out"), *options)
    return {
        path.name: Image.open(io.BytesIO(path.read_bytes())).size for path in out.rglob("*.jpg")
    }


def test_a_copy_is_made_again_when_its_sidecar_crops_or_turns_it(folder):
    run("label", folder, "--album", "All")
    assert exported(folder) == {"a.jpg": (200, 150)}
    for packet, expected in (LEFT_HALF, (100, 150)), (xmp(tiff_Orientation=8), (150, 200)):
        (folder / "a.xmp").write_bytes(packet)
        assert exported(folder) == {"a.jpg": expected}


def test_the_gallery_of_exact_copies_follows_their_crops(folder):
    run("label", folder, "--album", "All")
    exported(folder, "--originals", "--gallery")
    (folder / "a.xmp").write_bytes(LEFT_HALF)
    sizes = exported(folder, "--originals", "--gallery").values()
    assert sorted(sizes) == [(100, 150), (100, 150), (200, 150)]


def test_a_crop_that_cannot_be_applied_holds_the_photo_back_until_it_is_released(folder):
    save(folder / "b.jpg", seed=1)
    run("label", folder, "--album", "All")
    exported(folder)
    (folder / "a.xmp").write_bytes(LEFT_HALF[:-9])
    assert [*exported(folder)] == ["b.jpg"] and rows(folder)["a.jpg"]["held_back"]
    run("label", folder / "a.jpg", "--may-share")
    assert "a.jpg" in exported(folder)


def test_a_copy_gets_a_date_from_its_name_and_never_from_its_files_time(folder):
    save(folder / "IMG-20190714-WA0001.jpg", seed=1)
    run("label", folder, "--album", "All")
    exported(folder)
    dated, undated = sorted(folder.with_name("out").rglob("*.jpg"), key=str)
    assert b"2019:07:14" in dated.read_bytes()
    assert not decode(undated.read_bytes(), 8).description.dated
