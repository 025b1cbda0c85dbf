import threading

import pytest

from photosorter.library.scan import read_ahead as module
from photosorter.library.scan.read_ahead import read_ahead
from photosorter.photos.finding.walk import PhotoFile
from photosorter.photos.read import Unreadable, digest

MB = 1 << 20


def test_reads_overlap_and_come_in_order(monkeypatch):
    together = threading.Barrier(8, timeout=20)
    monkeypatch.setattr(module, "identified", lambda path: (together.wait(), path))
    jobs = read_ahead(range(16), lambda row: PhotoFile(str(row), 1, 0, 0), workers=1)
    assert [(row, read()[1]) for row, read in list(jobs)] == [(n, str(n)) for n in range(16)]


@pytest.mark.parametrize(("size", "taken"), [(1, 16), (20 * MB, 4), (200 * MB, 16)])
def test_it_reads_only_so_far_ahead(monkeypatch, size, taken):
    rows, read = iter(range(100)), []
    monkeypatch.setattr(module, "identified", read.append)
    jobs = read_ahead(rows, lambda row: PhotoFile(str(row), size, 0, 0), workers=2)
    next(jobs)
    assert next(rows) == taken
    assert size < module.LARGEST or not read


def test_a_failure_belongs_to_its_own_file(tmp_path):
    (tmp_path / "1").write_bytes(b"one")
    files = [PhotoFile(str(tmp_path / name), 3, 0, 0) for name in "01"]
    (_, missing), (_, there) = read_ahead(range(2), files.__getitem__, workers=1)
    with pytest.raises(Unreadable):
        missing()
    assert there() == (digest(b"one"), b"one")
