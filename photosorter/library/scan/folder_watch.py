"""Noticing that files have come or gone, from their folders' modification times.

The systems' own notices are not used. On Windows each watched folder is held open, so that nobody
can rename the folders above it, and network drives often send none.
"""

import heapq
import os
from collections.abc import Mapping

# More folders notice more changes early, and each costs a question to the drive at every look.
MOST_WATCHED = 500


class FolderWatch:
    def __init__(self) -> None:
        self._listed: Mapping[str, int] = {}
        self._watched: list[str] = []
        self._seen: list[int | None] = []

    def changed(self, listed: Mapping[str, int]) -> bool:
        """Whether the folders differ from when they were `listed`, and not from the last look.

        Copies arrive file by file, so it waits for them to end. New photos mostly go where the
        last ones went, so the folders that changed most recently are the ones to be watched.
        """
        if listed is not self._listed:
            self._listed = listed
            self._watched = heapq.nlargest(MOST_WATCHED, listed, key=listed.__getitem__)
        before, self._seen = self._seen, [_written(folder) for folder in self._watched]
        return before == self._seen != [listed[folder] for folder in self._watched]


def _written(folder: str) -> int | None:
    try:
        return os.stat(folder).st_mtime_ns
    except OSError:
        return None
