import errno
import io
import os
from dataclasses import replace
from pathlib import Path

import pytest

from photosorter.errors import Cancelled, PhotoSorterError
from photosorter.photos.read import digest_file
from photosorter.share.formats import video
from photosorter.share.options import PRESETS, Options
from tests.filming import alike, frames
from tests.share.studio import CAMERA, album, members, opened, stamps, tree


@pytest.mark.parametrize(
    ("size", "preset", "expected"),
    [
        ((3840, 2160), "share", (1920, 1080)),
        ((2160, 3840), "share", (1080, 1920)),
        ((1920, 1440), "share", (1440, 1080)),
        ((640, 480), "share", (640, 480)),
        ((1920, 1080), "small", (1280, 720)),
        ((3840, 2160), "full", (3840, 2160)),
    ],
)
def test_a_copy_is_at_most_1080p_by_default(size, preset, expected):
    assert video.size_of(size, PRESETS[preset]) == expected


def test_zips_and_the_gallery_hold_videos_and_the_book_does_not(studio):
    film, forms = studio.video("a.mov"), {"zip": True, "gallery": True, "book": True}
    planned = studio.plan(album([film]), **forms)
    assert planned.videos == 1 and "holds no videos" in planned.warnings[0]
    assert studio.write(planned).written == 1
    packed = members(studio.out / "Cats.zip")
    assert packed["Cats/a.mp4"] == (studio.out / "Cats/a.mp4").read_bytes()
    assert not any(CAMERA in data for data in packed.values())
    (tile,) = tree(studio.out / "Cats/gallery").values()
    assert alike(opened(tile), frames(film.source)[-1])
    assert not (studio.out / "Cats.pdf").exists()
    before = stamps(studio.out)
    studio.export(album([film]), **forms)
    assert stamps(studio.out) == before
    assert studio.export(album([film], name="Pets"), **forms).written == 0


def test_a_video_too_large_for_mail_is_said_to_be_before_and_after(studio):
    films = album([replace(studio.video("a.mp4"), plays_anywhere=True)])
    assert not studio.plan(films, zip=True, zip_limit=10**6).warnings
    planned = studio.plan(films, zip=True, zip_limit=5000)
    assert "Cats/a.mp4" in planned.warnings[0] and "too large for mail" in planned.warnings[0]
    assert "a.mp4 alone is too big" in studio.write(planned).warnings[0]
    assert planned.estimated_bytes == pytest.approx(len(tree(studio.out)["Cats/a.mp4"]), rel=0.1)


def test_a_large_original_is_exact_and_goes_when_its_source_is_at_hand(studio):
    film = studio.video("a.MOV")
    os.truncate(film.source, 40_000_000)
    film = replace(film, digest=digest_file(film.source), bytes=40_000_000)
    studio.export(album([film]), originals=True, zip=True)
    data = Path(film.source).read_bytes()
    assert members(studio.out / "Cats originals.zip") == {"Cats originals/a.mov": data}
    studio.export(album([], [film]), originals=True)
    assert studio.files() == set()


def test_a_copy_loses_its_date_even_when_its_video_is_gone(studio):
    film = studio.video("a.mp4")
    studio.export(album([film]))
    dated = tree(studio.out)["Cats/a.mp4"]
    os.unlink(film.source)
    assert studio.export(album([]), keep_date=False).written == 1
    at = dated.index(b"mvhd") + 8
    assert any(dated[at : at + 8]) and not any(tree(studio.out)["Cats/a.mp4"][at : at + 8])


def test_a_changed_or_broken_video_fails_alone(studio):
    changed, broken, sound = (studio.video(f"{name}.mp4") for name in "abc")
    for each in (changed, broken):
        os.truncate(each.source, 300)
    broken = replace(broken, digest=digest_file(broken.source))
    failed = dict(studio.export(album([changed, broken, sound])).failed)
    assert "changed" in failed[changed.source] and "damaged" in failed[broken.source]
    assert studio.files() == {"Cats/c.mp4"} and not list(studio.out.rglob("*.part"))


def test_progress_moves_within_a_video_and_cancelling_keeps_the_rest(studio):
    things, told = album([studio.photo("a.jpg"), studio.video("b.avi", codec="mpeg4")]), []

    def progress(done, total):
        told.append(done)
        if done > total / 2:
            assert (studio.out / "Cats/a.jpg").exists()  # so a kill here would not lose it
            raise Cancelled

    with pytest.raises(Cancelled):
        studio.write(studio.plan(things), progress)
    assert told == sorted(told) and len(set(told)) > 5
    assert studio.files() == {"Cats/a.jpg"} and not list(studio.out.rglob("*.part"))
    assert studio.export(things).written == 1


def test_a_video_marked_while_it_is_encoded_never_lands(studio):
    film = studio.video("a.mp4")
    outcome = studio.write(studio.plan(album([film])), lambda done, _: done and studio.bar(film))
    assert studio.files() == set() and outcome.failed == [(film.source, "barred")]


@pytest.mark.parametrize("originals", [False, True])
def test_a_full_disk_is_not_blamed_on_the_video(studio, originals):
    class Full(io.BytesIO):
        name = "copy"

        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space") as caught:
        video.write(studio.video("a.mp4"), Options(originals=originals), Full(), 1, lambda _: None)
    assert not isinstance(caught.value, PhotoSorterError)
