"""Keeping a file that crashes a native decoder from crashing every later start.

Each decode leaves a note while it runs. Notes found later name the suspects, who may only have
been interrupted, so each is tried in a process of its own.
"""

import os
import secrets
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from photosorter.message import Message

TRIAL_SECONDS = 120
CRASHES = Message.tr("crashes the program that decodes it")
# Not the process id, which in a sandbox is the same at every start.
_RUN = secrets.token_hex(8)


class Guard:
    def __init__(self, cache_folder: Path) -> None:
        self._notes = cache_folder / "decoding"

    @contextmanager
    def watching(self, path: str) -> Iterator[None]:
        note = self._notes / f"{_RUN}-{threading.get_ident()}"
        try:
            note.write_bytes(os.fsencode(path))
        except FileNotFoundError:
            self._notes.mkdir(mode=0o700, parents=True, exist_ok=True)
            note.write_bytes(os.fsencode(path))
        try:
            yield
        finally:
            note.unlink(missing_ok=True)

    def culprits(self) -> list[str]:
        """The files that brought an earlier run down."""
        found = []
        for note in self._notes.glob("*"):
            if not note.name.startswith(_RUN):
                with suppress(OSError):  # another process may still be at work
                    path = os.fsdecode(note.read_bytes())
                    if path and _crashes(path):
                        found.append(path)
                    note.unlink()
        return found

    def stand_down(self) -> None:
        """Before leaving on purpose, with decodes still running."""
        for note in self._notes.glob(f"{_RUN}-*"):
            note.unlink(missing_ok=True)


def _crashes(path: str) -> bool:
    program = [] if getattr(sys, "frozen", False) else ["-P", "-m", "photosorter"]
    try:
        trial = subprocess.run(
            [sys.executable, *program, "probe", path], capture_output=True, timeout=TRIAL_SECONDS
        )
    except subprocess.TimeoutExpired:
        return True
    return trial.returncode not in (0, 1)
