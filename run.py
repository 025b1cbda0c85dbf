#!/usr/bin/env python3
"""Set Photo Sorter up in `.venv`, beside this file, and run it.

python3 run.py [ARGS]                  the same as `photosorter [ARGS]`
python3 run.py --test [PYTEST ARGS]    the tests
"""

import hashlib
import importlib.util
import os
import subprocess
import sys
from pathlib import Path

# Before any annotation is read, and the syntax of this whole file must suit old Pythons too.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"Photo Sorter needs Python 3.11 or later, and this is {sys.version.split()[0]}. "
        "Get it from your system's packages or from python.org, and run this file with it."
    )

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed.txt"


def make_venv() -> None:
    if not all(map(importlib.util.find_spec, ("venv", "ensurepip"))):
        sys.exit(
            "This Python cannot make virtual environments. On Debian or Ubuntu run "
            f"`sudo apt install python3.{sys.version_info.minor}-venv`."
        )
    if subprocess.call([sys.executable, "-m", "venv", str(VENV)], stdout=sys.stderr):
        sys.exit(f"Could not make {VENV}: see the message above.")


def set_up(target: str) -> None:
    """Install `target`, unless that was done for this pyproject.toml in this place."""
    # The place counts because the installation points back to this folder.
    state = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    version = hashlib.sha256(state).hexdigest()
    stamp = STAMP.read_text().split() if STAMP.exists() and PYTHON.exists() else []
    if not stamp:
        make_venv()
    done = stamp[1:] if stamp[:1] == [version] else []
    if target in done:
        return
    print(f"Installing into {VENV}. The first time takes a few minutes.", file=sys.stderr)
    # Standard output belongs to the command, whose JSON may be on its way to another program.
    install = [str(PYTHON), "-P", "-m", "pip", "install", "--prefer-binary", "--editable", target]
    if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
        sys.exit("Could not install what Photo Sorter needs: see pip's message above.")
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
