"""Opening the catalogue, and what to do when it is damaged."""

from datetime import datetime
from pathlib import Path

from photosorter.errors import PhotoSorterError
from photosorter.message import Message
from photosorter.store import backups
from photosorter.store.catalogue import Catalogue
from photosorter.store.database import Damaged


class CatalogueDamaged(Damaged):
    def __init__(self, path: Path) -> None:
        backup = backups.newest(path)
        self.backed_up = datetime.fromtimestamp(backup.stat().st_mtime) if backup else None
        way_on = (
            f"`photosorter restore` sets it aside and uses the backup of {self.backed_up:%F %R}"
            if self.backed_up
            else "There is no backup; `photosorter restore --empty` sets it aside and starts afresh"
        )
        super().__init__(path, f"{way_on}.")


def open_catalogue(path: Path) -> Catalogue:
    return Catalogue(path, CatalogueDamaged)


def restore(path: Path, *, empty: bool = False) -> Path:
    """Replace the catalogue by its backup, or by nothing. Returns where the old one is kept."""
    if empty and not path.exists():
        raise PhotoSorterError(Message.tr("There is no catalogue at {file}.", file=path))
    backup = None if empty else backups.newest(path)
    if backup is None and not empty:
        raise PhotoSorterError(Message.tr("There is no backup of {file}.", file=path))
    return backups.start_again(path, backup)
