import os

import pytest

from photosorter.photos.read import MAX_BYTES, Unreadable, digest, digest_file, read


def test_a_file_has_one_digest_however_it_is_read(tmp_path):
    (path := tmp_path / "a").write_bytes(data := bytes(range(256)) * 5000)
    assert read(str(path)) == data
    assert digest_file(str(path)) == digest(data)


@pytest.mark.parametrize("reader", [read, digest_file])
def test_a_missing_file_is_a_passing_failure_that_names_no_path(tmp_path, reader):
    with pytest.raises(Unreadable) as failure:
        reader(str(tmp_path / "gone.jpg"))
    assert failure.value.passing
    assert "gone" not in failure.value.reason


@pytest.mark.skipif(os.name != "posix", reason="needs pipes")
def test_a_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "a.jpg")
    with pytest.raises(Unreadable, match="not a file"):
        read(str(tmp_path / "a.jpg"))


def test_a_file_past_the_limit_is_refused_for_good(tmp_path):
    with open(tmp_path / "a.jpg", "wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(Unreadable, match="limit") as failure:
        read(str(tmp_path / "a.jpg"))
    assert not failure.value.passing
