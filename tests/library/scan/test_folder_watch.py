import os

from photosorter.library.scan import folder_watch
from photosorter.library.scan.folder_watch import FolderWatch
from photosorter.photos.finding.walk import find_photos


def looks(watch, listed, count=2):
    return [watch.changed(listed) for _ in range(count)]


def test_a_change_is_told_once_the_folder_is_still_and_until_it_is_scanned(tmp_path):
    (inner := tmp_path / "2026" / "June").mkdir(parents=True)
    os.utime(inner, (1e9, 1e9))
    watch, listed = FolderWatch(), find_photos(str(tmp_path)).folders
    assert looks(watch, listed) == [False, False]
    (inner / "a.jpg").touch()
    assert looks(watch, listed, 3) == [False, True, True]
    assert looks(watch, listed := find_photos(str(tmp_path)).folders) == [False, False]
    inner.parent.rename(tmp_path / "last year")  # which Windows refuses while one is held open
    assert looks(watch, listed) == [False, True]


def test_of_too_many_folders_the_latest_are_watched(tmp_path, monkeypatch):
    monkeypatch.setattr(folder_watch, "MOST_WATCHED", 2)
    for age, name in enumerate("cba"):
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, (1e9 - age * 60,) * 2)
    watch, listed = FolderWatch(), find_photos(str(tmp_path)).folders
    (tmp_path / "a" / "new.jpg").touch()
    assert looks(watch, listed) == [False, False]
    (tmp_path / "c" / "new.jpg").touch()
    assert looks(watch, listed) == [False, True]
