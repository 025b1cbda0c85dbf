"""Copies that are safe to share, for dragging into a chat or a mail."""

import secrets
import shutil
import time
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

import numpy as np

from photosorter.library.core import Library
from photosorter.library.model.sorting import Sorting
from photosorter.library.sharing.items import items_of
from photosorter.library.sharing.policy import REASONS, Hold, holds_alone
from photosorter.photos.read import Unreadable
from photosorter.share.destination.names import copy_names
from photosorter.share.formats.render import render
from photosorter.share.options import Options

# A mail program may read its attachments only when it sends.
KEPT_FOR = timedelta(days=1)


class DraggedCopies:
    """Of those of the rows that may be shared. Their `paths` are known before they are written."""

    def __init__(self, library: Library, sorting: Sorting, rows: Sequence[int]) -> None:
        self.left_out: dict[int, str] = {}
        """The other rows, each with the reason."""
        self._sorting = sorting
        self._library, self._home = library, library.cache.folder / "dragged"
        self._folder, allowed = self._home / secrets.token_hex(6), self._allowed(rows)
        items = items_of(library.table, np.array(allowed, np.intp))
        self._items = dict(zip(allowed, items, strict=True))
        names = copy_names(items, Options())
        self.paths = {row: self._folder / name for row, name in zip(allowed, names, strict=True)}

    def write(self) -> list[Path]:
        """Returns those that could be read, and may still be shared."""
        self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
        for old in self._home.iterdir():
            if time.time() - old.stat().st_mtime > KEPT_FOR.total_seconds():
                shutil.rmtree(old, ignore_errors=True)
        self._folder.mkdir(mode=0o700)
        made = self._library.pool.imap(self._copy, self._allowed(list(self._items)))
        return sorted(filter(None, made))

    def _allowed(self, rows: Sequence[int]) -> list[int]:
        holds = holds_alone(self._library, self._sorting, np.array(rows, np.intp))
        self.left_out |= {
            row: REASONS[Hold(hold)] for row, hold in zip(rows, holds, strict=True) if hold
        }
        return [row for row in rows if row not in self.left_out]

    def _copy(self, row: int) -> Path | None:
        try:
            self.paths[row].write_bytes(render(self._items[row], None, Options()))
        except Unreadable as error:
            self.left_out[row] = error.reason
            return None
        return self.paths[row]
