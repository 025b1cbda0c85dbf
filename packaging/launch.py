"""Where the frozen app starts."""

import os
import sys

from photosorter.cli import main

# Windows gives a windowed program no streams.
for name in ("stdout", "stderr"):
    if getattr(sys, name) is None:
        setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115

# The file manager, when asked to show an export, must load the system's libraries and not ours.
# This process has read the path already, and a copy of it, told to start afresh, sets it again.
if sys.platform.startswith("linux"):
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

main()
