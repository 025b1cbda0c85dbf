"""`run.py` with a real virtual environment, in which pip, pytest and the app only echo."""

import os
import runpy
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ECHO = """
import os, sys
print(__spec__.name, *sys.argv[1:])
sys.exit(3 if os.environ.get("FAILING") == __spec__.name else 0)
"""


@pytest.fixture
def clone(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    root = tmp_path / "a clone"
    venv.create(root / ".venv")
    for module in ("pip", "pytest", "photosorter"):
        (next(root.rglob("site-packages")) / f"{module}.py").write_text(ECHO)
    (root / ".venv" / "installed.txt").write_text("an-older-pyproject .")
    (root / "pyproject.toml").write_text("one")
    shutil.copy(Path(__file__).parents[2] / "run.py", root)
    return root


def run(clone, *arguments):
    command = [sys.executable, clone / "run.py", *arguments]
    return subprocess.run(command, cwd=clone.parent, capture_output=True, text=True)


def test_it_installs_only_when_the_project_has_changed_or_moved(clone):
    first = run(clone, "sort", "my photos")
    assert first.stdout == "photosorter sort my photos\n"
    assert "--editable ." in first.stderr
    assert run(clone).stderr == ""
    (clone / "pyproject.toml").write_text("two")
    assert "--editable ." in run(clone).stderr
    assert "--editable ." in run(clone.rename(clone.with_name("moved"))).stderr


def test_the_tests_get_their_tools_once_and_their_arguments(clone):
    run(clone)
    tests = run(clone, "--test", "-k", "gallery")
    assert tests.stdout == "pytest -k gallery\n"
    assert "--editable .[test]" in tests.stderr
    assert run(clone).stderr == run(clone, "--test").stderr == ""


def test_a_failed_installation_starts_nothing_and_is_tried_again(clone, monkeypatch):
    monkeypatch.setenv("FAILING", "pip")
    failed = run(clone)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "Could not install" in failed.stderr
    monkeypatch.delenv("FAILING")
    assert "--editable ." in run(clone).stderr


def test_failing_tests_fail_the_command(clone, monkeypatch):
    monkeypatch.setenv("FAILING", "pytest")
    assert run(clone, "--test").returncode == 3


@pytest.fixture
def pretend(clone, tmp_path, monkeypatch):
    """Makes every Python claim to be something else, and leaves none on the path."""
    shutil.rmtree(clone / ".venv")
    (pretence := tmp_path / "pretence").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(pretence))
    monkeypatch.setenv("PATH", str(pretence))

    def claim(code):
        (pretence / "sitecustomize.py").write_text(f"import sys, sysconfig; {code}")
        return pretence

    return claim


@pytest.mark.parametrize(
    ("claim", "advice"),
    [
        ("sys.version_info = (3, 10, 0)", "build of Python 3.1"),
        ("sys.version_info = (3, 15, 0)", "You can keep the Python that you have"),
        ("sys.maxsize = 2**31 - 1", "64-bit"),
        ("sys.modules['ensurepip'] = None", f"apt install python3.{sys.version_info.minor}-venv"),
    ],
)
def test_an_unfit_python_is_told_what_to_get(clone, pretend, claim, advice):
    pretend(claim)
    refused = run(clone)
    assert refused.returncode == 1
    assert advice in refused.stderr
    assert not (clone / ".venv").exists()


@pytest.mark.skipif(os.name == "nt", reason="the other Python is a shell script")
def test_a_python_that_is_too_new_finds_one_that_suits(clone, pretend):
    other = pretend("sys.version_info = (3, 15, 0)") / "python3.13"
    other.write_text(f'#!/bin/sh\nexec "{sys.executable}" -E "$@"\n')
    other.chmod(0o755)
    assert runpy.run_path(str(clone / "run.py"))["find_python"]() == ["python3.13"]
