"""Opening the catalogue, and what to do when it is damaged or has vanished."""

from datetime import datetime
from pathlib import Path

from photosorter.errors import PhotoSorterError
from photosorter.library.runtime import configuration
from photosorter.message import Message
from photosorter.store import backups
from photosorter.store.catalogue import Catalogue
from photosorter.store.database import Damaged


class CatalogueDamaged(Damaged):
    def __init__(self, path: Path) -> None:
        backup = backups.newest(path)
        self.backed_up = datetime.fromtimestamp(backup.stat().st_mtime) if backup else None
        way_on = (
            f"`photosorter restore` goes back to the backup of {self.backed_up:%F %R}"
            if self.backed_up
            else "There is no backup; `photosorter restore --empty` starts afresh"
        )
        super().__init__(path, f"{way_on}.")


def open_catalogue(path: Path) -> Catalogue:
    if not path.exists() and _was_moved_to(path):
        raise CatalogueDamaged(path)
    return Catalogue(path, CatalogueDamaged)


def restore(path: Path, *, empty: bool = False) -> Path | None:
    """Replace the catalogue by its backup, or by a new one. Returns where the old one is kept."""
    if empty and not (path.exists() or backups.exist(path) or _was_moved_to(path)):
        raise PhotoSorterError(Message.tr("There is no catalogue at {file}.", file=path))
    backup = None if empty else backups.newest(path)
    if backup is None and not empty:
        raise PhotoSorterError(Message.tr("There is no backup of {file}.", file=path))
    aside = backups.start_again(path, backup)
    if empty:
        Catalogue(path).close()
    return aside


def _was_moved_to(path: Path) -> bool:
    """Then it is known to have been there, even if its backups have gone with its drive."""
    chosen = configuration.Preferences.load().catalogue
    return bool(chosen) and Path(chosen).expanduser().absolute() == path
