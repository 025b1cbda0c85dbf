#!/usr/bin/env python3
"""Set Photo Sorter up in `.venv`, beside this file, and run it.

python3 run.py [ARGS]                  the same as `photosorter [ARGS]`
python3 run.py --test [PYTEST ARGS]    the tests

Any Python from 3.7 on can run this file, which then looks for one that suits Photo Sorter.
"""

from __future__ import annotations

import hashlib
import os
import platform
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed.txt"

# The Pythons 3.x for which every library has a ready-made wheel, the newest first.
MINORS = {
    ("Darwin", "x86_64"): (13, 12, 11),
    ("Windows", "ARM64"): (14, 13, 12),
}.get((platform.system(), platform.machine()), (14, 13, 12, 11))
# Nor are there wheels for 32 bits, PyPy or the free-threaded builds.
PROBE = """
import importlib.util, sys, sysconfig
usual = sys.maxsize > 2**32 and not sysconfig.get_config_var("Py_GIL_DISABLED")
if usual and sys.implementation.name == "cpython":
    print(sys.version_info[1], int(bool(importlib.util.find_spec("ensurepip"))))
"""


def probe(python: list[str]) -> tuple[int, bool] | None:
    """If this Python suits: its minor version, and whether it can make a virtual environment."""
    # Or Windows' launcher might install each Python that it is asked about.
    quiet = {**os.environ, "PYTHON_MANAGER_AUTOMATIC_INSTALL": "false"}
    try:
        said = subprocess.run([*python, "-c", PROBE], capture_output=True, env=quiet).stdout
        minor, has_pip = map(int, said.split())
    except (OSError, ValueError):
        return None
    return (minor, bool(has_pip)) if minor in MINORS else None


def find_python() -> list[str]:
    """This Python if it suits, or else another that is installed."""
    others = [["py", f"-3.{minor}"] for minor in MINORS] if os.name == "nt" else []
    others += [[f"python3.{minor}"] for minor in MINORS] + [["python3"], ["python"]]
    without_pip = []
    for python in ([sys.executable], *others):
        found = probe(python)
        if found and found[1]:
            return python
        without_pip += [found[0]] if found else []
    if without_pip:
        sys.exit(
            "This Python cannot make virtual environments. On Debian or Ubuntu run "
            f"`sudo apt install python3.{without_pip[0]}-venv`."
        )
    best = f"3.{MINORS[0]}"
    where = {
        "Windows": f"Run `py install {best}`, or get {best} from python.org/downloads/windows",
        "Darwin": f"Get {best} from python.org/downloads/macos",
    }.get(platform.system(), f"Install Python {best} from your system's packages or conda-forge")
    sys.exit(
        f"Photo Sorter needs the ordinary 64-bit build of Python 3.{MINORS[-1]} to {best}, and "
        f"found none (this is {platform.python_version()}). {where}, then run this again. "
        "You can keep the Python that you have."
    )


def make_venv() -> None:
    command = [*find_python(), "-m", "venv", "--clear", str(VENV)]
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(f"Could not make {VENV}: see the message above.")


def set_up(target: str) -> None:
    """Install `target`, unless that was done for this pyproject.toml in this place."""
    # The place counts because the installation points back to this folder.
    state = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    version = hashlib.sha256(state).hexdigest()
    stamp = STAMP.read_text().split() if STAMP.exists() and PYTHON.exists() else []
    done = stamp[1:] if stamp[:1] == [version] else []
    if target in done:
        return
    if not probe([str(PYTHON)]):  # there is none, or its Python is unfit or gone
        make_venv()
        done = []
    elif not stamp:  # it may have been left half made
        subprocess.run([str(PYTHON), "-m", "ensurepip"], capture_output=True)
    print(f"Installing into {VENV}. The first time takes a few minutes.", file=sys.stderr)
    # Standard output belongs to the command, whose JSON may be on its way to another program.
    install = [str(PYTHON), "-P", "-m", "pip", "install", "--prefer-binary", "--editable", target]
    if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
        sys.exit(
            "\nCould not install the libraries that Photo Sorter needs. Check that this computer "
            "is online and has 2 GB free, then run this again. If that does not help, the system "
            f"may be older than those listed in {ROOT / 'docs' / 'install.md'}."
        )
    STAMP.write_text("\n".join([version, *{".", target, *done}]))


def become(*arguments: str) -> None:
    command = [str(PYTHON), "-P", *arguments]
    if os.name == "nt":  # where exec would return to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["--test"]:
        set_up(".[test]")
        os.chdir(ROOT)
        become("-m", "pytest", *arguments[1:])
    else:
        set_up(".")
        become("-m", "photosorter", *arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
