"""Opening the catalogue, and what to do when it is damaged."""

from datetime import datetime
from pathlib import Path

from photosorter.errors import PhotoSorterError
from photosorter.store import backups
from photosorter.store.catalogue import Catalogue
from photosorter.store.database import Damaged


class CatalogueDamaged(PhotoSorterError):
    def __init__(self, path: Path) -> None:
        backup = backups.newest(path)
        self.path = path
        self.backed_up = datetime.fromtimestamp(backup.stat().st_mtime) if backup else None
        way_on = (
            f"`photosorter restore` sets it aside and uses the backup of {self.backed_up:%F %R}"
            if self.backed_up
            else "There is no backup; `photosorter restore --empty` sets it aside and starts afresh"
        )
        super().__init__(f"The catalogue {path} is damaged. {way_on}.")


def open_catalogue(path: Path) -> Catalogue:
    try:
        return Catalogue(path)
    except Damaged as error:
        raise CatalogueDamaged(path) from error


def restore(path: Path, *, empty: bool = False) -> Path:
    """Replace the catalogue by its backup, or by nothing. Returns where the old one is kept."""
    backup = None if empty else backups.newest(path)
    if backup is None and not empty:
        raise PhotoSorterError(f"There is no backup of {path}.")
    return backups.start_again(path, backup)
