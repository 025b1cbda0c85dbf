import io
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image

from photosorter.errors import PhotoSorterError
from photosorter.photos.finding import drive
from photosorter.photos.finding.walk import CACHE_MARKER, EXPORT_MARKER, find_photos
from tests.photos.drawing import exif

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


def fill(folder, *names, taken=None):
    jpeg = io.BytesIO()
    Image.new("RGB", (8, 8)).save(jpeg, "JPEG", exif=exif(taken=taken))
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(jpeg.getvalue())


def names(folder, files):
    return sorted(Path(file.path).relative_to(folder).as_posix() for file in files)


def found(folder):
    listing = find_photos(str(folder))
    return names(folder, listing.photos), names(folder, listing.skipped)


def test_photos_are_found_by_any_extension_case_or_by_content(tmp_path):
    fill(tmp_path, "a.JPG", "b/c.HeIc", "download", "odd.jpg_large", "poster.thm")
    (tmp_path / "notes.txt").write_text("vet on Tuesday")
    (tmp_path / "README").write_text("BMW service history, " * 5)
    (tmp_path / "empty.jpg").touch()
    assert found(tmp_path) == (["a.JPG", "b/c.HeIc", "download", "empty.jpg", "odd.jpg_large"], [])


def test_a_listing_has_absolute_paths_file_facts_and_the_folders_entered(tmp_path, monkeypatch):
    fill(tmp_path, "a/b.jpg")
    monkeypatch.chdir(tmp_path)
    listing, status = find_photos("."), (tmp_path / "a/b.jpg").stat()
    facts = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    assert listing.photos == [(str(tmp_path / "a/b.jpg"), *facts)]
    assert listing.folders == {str(f): f.stat().st_mtime_ns for f in (tmp_path, tmp_path / "a")}


def test_housekeeping_exports_and_caches_are_passed_over_quietly(tmp_path):
    fill(tmp_path, "._a.jpg", ".hidden/a.jpg", "@eaDir/a.jpg/t.jpg", "$RECYCLE.BIN/a.jpg")
    fill(tmp_path, f"out/{EXPORT_MARKER}", "out/Cats/a.jpg", f"c/{CACHE_MARKER}", "c/a.jpg")
    assert found(tmp_path) == ([], [])


def test_opening_an_export_itself_says_why_it_is_empty(tmp_path):
    fill(tmp_path, EXPORT_MARKER, "Cats/a.jpg")
    listing = find_photos(str(tmp_path))
    assert not listing.photos
    assert EXPORT_MARKER in listing.skipped[0].reason


def test_libraries_placeholders_and_unread_formats_are_reported(tmp_path):
    fill(tmp_path, "My.photoslibrary/originals/a.jpg", ".b.HEIC.icloud", ".c.pdf.icloud", "d.jxl")
    assert found(tmp_path) == ([], ["My.photoslibrary", "b.HEIC", "d.jxl"])


@pytest.mark.parametrize("mark", [{"st_file_attributes": 0x400000}, {"st_flags": 0x40000000}])
def test_a_cloud_placeholder_is_never_opened(tmp_path, monkeypatch, mark):
    fill(tmp_path, "a.jpg", "a-edited.jpg", "unnamed")
    status = SimpleNamespace(st_mode=0o100644, st_size=9, **mark)
    monkeypatch.setattr(os.DirEntry, "stat", lambda entry: status)
    monkeypatch.setattr(os, "open", lambda path, flags: pytest.fail(f"opened {path}"))
    listing = find_photos(str(tmp_path))
    monkeypatch.undo()
    assert names(tmp_path, listing.skipped) == ["a-edited.jpg", "a.jpg"]
    assert "cloud" in listing.skipped[0].reason


@posix_only
def test_links_and_pipes_neither_repeat_a_folder_nor_hang(tmp_path):
    root = tmp_path / "root"
    fill(tmp_path, "root/z/deep/a.jpg", "elsewhere/b.jpg", "beside.jpg")
    links = {"a": "z/deep", "z/loop": root, "up": "..", "gone.jpg": "nowhere", "self": "self"}
    for name, target in {**links, "far": "../elsewhere", "far2": "../elsewhere"}.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.jpg")
    os.mkfifo(root / "pipe")
    assert found(root) == (["far/b.jpg", "z/deep/a.jpg"], ["gone.jpg", "pipe.jpg", "self"])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_survives(tmp_path):
    fill(tmp_path, name := os.fsdecode(b"caf\xe9.jpg"))
    assert found(tmp_path) == ([name], [])


def test_a_folder_that_vanishes_during_the_walk_is_reported_and_the_rest_goes_on(tmp_path):
    fill(tmp_path, "b.jpg")
    (tmp_path / "a").mkdir()
    calls = iter(range(99))

    def unplug():
        if next(calls) == 1:
            (tmp_path / "a").rmdir()
        return False

    listing = find_photos(str(tmp_path), unplug)
    assert (names(tmp_path, listing.photos), names(tmp_path, listing.skipped)) == (["b.jpg"], ["a"])


def test_a_missing_root_is_an_error_that_names_it(tmp_path):
    with pytest.raises(PhotoSorterError, match="nowhere cannot be read"):
        find_photos(str(tmp_path / "nowhere"))


def test_stopping_ends_the_walk(tmp_path):
    fill(tmp_path, "a.jpg", "b/c.jpg")
    assert find_photos(str(tmp_path), lambda: True).photos == []


def test_a_nomedia_folder_is_reported_and_can_be_opened_itself(tmp_path):
    fill(tmp_path, "a.jpg", "Sent/.nomedia", "Sent/b.jpg", "Sent/deep/c.jpg")
    assert found(tmp_path) == (["a.jpg"], ["Sent"])
    assert found(tmp_path / "Sent") == (["b.jpg", "deep/c.jpg"], [])


@posix_only
def test_a_folder_past_the_path_limit_is_reported(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _ in range(os.pathconf(tmp_path, "PC_PATH_MAX") // 200 + 1):
        os.mkdir("d" * 200)
        os.chdir("d" * 200)
    (skipped,) = find_photos(str(tmp_path)).skipped
    assert "too long" in skipped.reason


def test_folders_that_share_an_inode_number_are_all_entered(tmp_path, monkeypatch):
    fill(tmp_path, "a/1.jpg", "b/2.jpg")
    real = os.stat
    monkeypatch.setattr(os, "stat", lambda *a, **k: os.stat_result((real(*a, **k)[0], 7, *[1] * 8)))
    listing = find_photos(str(tmp_path))
    monkeypatch.undo()
    assert names(tmp_path, listing.photos) == ["a/1.jpg", "b/2.jpg"]


def test_a_slow_drive_gives_the_same_listing_from_calls_that_overlap(tmp_path, monkeypatch):
    fill(tmp_path, *(f"{n % 5}/{n % 3}/IMG_{n}.jpg" for n in range(60)), "out/a.jpg", "app/a.jpg")
    fill(tmp_path, *(f"big/{n}{end}" for n in range(150) for end in (".jpg", ".nef")))
    fill(tmp_path, f"app/{CACHE_MARKER}", "0/0/IMG_0.jpg.xmp")
    left_out = [os.path.realpath(tmp_path / "out")]
    expected, listed, real = find_photos(str(tmp_path), left_out=left_out), {}, os.scandir

    def slowly(folder):
        listed[folder] = threading.get_ident()
        time.sleep(0.04)
        return real(folder)

    monkeypatch.setattr(os, "scandir", slowly)
    assert find_photos(str(tmp_path), left_out=left_out) == expected
    assert len(set(listed.values())) > 2 and str(tmp_path / "out") not in listed
    assert len(expected.photos) == 210 and len(expected.stand_ins) == 150


def test_a_busy_processor_is_not_taken_for_a_slow_drive(tmp_path, monkeypatch):
    fill(tmp_path, *(f"{n % 30}/IMG_{n}.jpg" for n in range(60)))
    threads, real = set(), os.scandir

    def noted(folder):
        threads.add(threading.get_ident())
        return real(folder)

    monkeypatch.setattr(os, "scandir", noted)
    monkeypatch.setattr(drive, "_FAR", 0.05)  # more than the slowest machine's own disk takes
    assert len(find_photos(str(tmp_path), stop=lambda: time.sleep(0.002)).photos) == 60
    assert len(threads) == 1


def test_finding_loads_no_picture_library():
    code = "import sys, photosorter.photos.finding.walk\n"
    code += "sys.exit(bool({'numpy', 'PIL'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
