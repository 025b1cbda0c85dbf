"""Another program that holds a file, as a virus scanner does."""

import errno
import os
from contextlib import contextmanager
from types import SimpleNamespace

from photosorter import held_files


@contextmanager
def hold(path, monkeypatch, tries=None):
    """It lets go after so many tries, or at the end. Only Windows refuses by itself."""
    pauses = []

    def pause(seconds):
        pauses.append(seconds)
        if len(pauses) == tries:
            file.close()

    def refusing(call):
        def change(*paths, **keywords):
            if not file.closed and str(path) in map(os.path.normpath, paths):
                raise OSError(errno.EBUSY, "Device or resource busy", str(path))
            return call(*paths, **keywords)

        return change

    with open(path, "rb") as file, monkeypatch.context() as patch:
        patch.setattr(held_files, "time", SimpleNamespace(sleep=pause))
        for name in ("replace", "rename", "unlink") if os.name != "nt" else ():
            patch.setattr(os, name, refusing(getattr(os, name)))
        yield
    assert pauses, "nothing waited for the file"
