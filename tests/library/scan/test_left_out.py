"""A folder that the owner left out, as the commands see it."""

import pytest

from photosorter.library.core import Library
from tests.library.owner import answered, private, rows, run, save


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "Pictures"
    for seed, name in enumerate(("a.jpg", "Work/b.jpg", "Work/Old/c.jpg", "Work too/d.jpg")):
        save(root / name, seed=seed)
    return root


def leave_out(folder, out=True):
    with Library(features="pixels") as library:
        library.editor.leave_out(str(folder), out)


def test_it_is_not_sorted_or_exported_and_its_answers_wait_for_it(root, tmp_path):
    run("label", root, "--album", "Cats")
    leave_out(root / "Work")
    assert set(rows(root)) == {"a.jpg", "Work too/d.jpg"}
    assert [each["path"] for each in run("scan", root)["skipped"]] == ["Work"]
    run("export", root, tmp_path / "out")
    assert {path.name for path in (tmp_path / "out").rglob("*.jpg")} == {"a.jpg", "d.jpg"}
    leave_out(root / "Work", False)
    assert len(answered(root)) == 4


def test_an_answer_for_the_folder_around_it_passes_it_by_but_never_share_does_not(root):
    leave_out(root / "Work")
    run("label", root, "--album", "Cats")
    run("label", root, "--never-share")
    leave_out(root / "Work", False)
    assert (len(answered(root)), len(private(root))) == (2, 4)


def test_it_stays_out_by_any_other_way_in_unless_it_is_opened_by_name(root, tmp_path):
    try:
        (tmp_path / "link").symlink_to(root)
        (root / "shortcut").symlink_to(root / "Work/Old")
        (tmp_path / "link").stat()  # Wine makes none, and does not say so
    except OSError:
        pytest.skip("this account cannot make links")
    leave_out(tmp_path / "link/Work")
    assert set(rows(root)) == set(rows(tmp_path / "link")) == {"a.jpg", "Work too/d.jpg"}
    assert set(rows(root / "Work")) == {"b.jpg", "Old/c.jpg"}
    leave_out(root / "Work", False)
    assert len(rows(tmp_path / "link")) == 4
