"""Never share covers the same picture in any other file."""

import shutil

import numpy as np
import pytest
from PIL import Image, ImageOps

from photosorter.library.core import Library
from photosorter.library.runtime import configuration
from tests.drawn import draw
from tests.library.owner import run, save

NOON = "2020:05:01 12:00:0"
COPIES = {
    "chat.jpg": lambda picture: picture,
    "smaller.jpg": lambda picture: picture.reduce(2),
    "converted.png": lambda picture: picture,
    "turned.jpg": lambda picture: picture.rotate(90, expand=True),
    "mirrored.webp": ImageOps.mirror,
    "grey.jpg": lambda picture: ImageOps.autocontrast(picture.convert("L")),
    "square.jpg": lambda picture: ImageOps.fit(picture, (150, 150)),
}


@pytest.fixture
def secret(tmp_path):
    return save(tmp_path / "private/secret.jpg", "cat", 77, NOON + "0")


def copy(secret, to, change=lambda picture: picture, taken=None):
    with Image.open(save(to, taken=taken) if taken else secret) as tagged:
        tags = tagged.getexif() if taken else b""
    with Image.open(secret) as picture:
        change(picture).save(to, quality=55, exif=tags)
    return to


def held_in(library):
    rows = np.flatnonzero(library.table.readable())
    return {library.relative(library.table.paths[row]) for row in rows[library.twins.held(rows)]}


def held(folder):
    with Library(folder, features="pixels") as library:
        library.scan()
        return held_in(library)


@pytest.mark.parametrize("fate", ["stays", "deleted", "deleted, and the cache lost"])
def test_copies_of_a_private_photo_are_held_back_and_nothing_else(folder, secret, fate):
    for name, change in COPIES.items():
        copy(secret, folder / name, change)
    run("label", secret, "--never-share")
    if "deleted" in fate:
        secret.unlink()
    if "cache" in fate:
        shutil.rmtree(configuration.cache_folder())
    assert held(folder) == set(COPIES)


def test_its_burst_and_its_edits_are_known_by_their_times(folder, secret):
    copy(secret, folder / "next.jpg", lambda p: p.rotate(1, translate=(14, 6)), NOON + "2")
    copy(secret, folder / "crop.jpg", lambda p: p.crop((70, 10, 190, 100)), NOON + "0")
    save(folder / "meanwhile.jpg", "scene", 77, NOON + "1")
    run("label", secret, "--never-share")
    secret.unlink()
    assert held(folder) == {"next.jpg", "crop.jpg"}


def test_an_undated_photo_that_was_cropped_and_moved_is_known_by_its_name(folder, tmp_path):
    run("label", secret := save(tmp_path / "inbox/Scan 7.jpg", "cat", 77), "--never-share")
    for name in "Scan 7.jpg", "best/scan 7_final.png":
        (folder / name).parent.mkdir(exist_ok=True)
        copy(secret, folder / name, lambda p: p.crop((70, 10, 190, 100)))
    save(folder / "others/Scan 7.jpg", "scene", 77)
    secret.unlink()
    assert held(folder) == {"Scan 7.jpg", "best/scan 7_final.png"}


def test_the_owners_word_releases_a_twin_from_earlier_marks_only(library, folder, secret):
    first, second = (copy(secret, folder / name, COPIES[name]) for name in list(COPIES)[:2])
    library.scan()
    run("label", first, "--may-share")
    run("label", secret, "--never-share")
    assert held_in(library) == {first.name, second.name}
    library.editor.never_share([library.row(first)], False)
    run("label", secret, "--never-share")
    assert held_in(library) == {second.name}
    library.editor.undo()
    assert held_in(library) == {first.name, second.name}
    run("label", secret, "--may-share")
    assert held_in(library) == set()


def test_a_mark_counts_at_once_even_after_the_cache_was_cleared(library, folder):
    copy(min(folder.iterdir()), folder / "z.png")
    library.scan()
    library.cache.clear()
    library.editor.never_share([library.row(min(folder.iterdir()))])
    stamp = library.catalogue.stamp()
    assert held_in(library) == {"z.png"}
    assert library.catalogue.stamp() == stamp


def test_blank_and_tiny_pictures_are_no_trouble(folder, tmp_path):
    (private := tmp_path / "private").mkdir()
    for size in (1, 1), (2000, 3), (200, 150):
        Image.new("RGB", size, "grey").save(private / f"{size}.png")
        draw("scene", 77, (200, 150)).resize(size).save(folder / f"{size}.png")
    run("label", private, "--never-share")
    assert held(folder) == set()
