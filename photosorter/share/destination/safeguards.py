"""What no export may do: leave a barred photo in its destination, or lose a photo's last file."""

import os
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from photosorter.held_files import patiently
from photosorter.share.destination.earlier_exports import digest_of, listing, locate
from photosorter.share.destination.ledger import Entry
from photosorter.share.destination.names import Names
from photosorter.share.destination.recipe import is_exact


@dataclass(frozen=True)
class Safeguards:
    barred: Callable[[], Mapping[int, str]]
    """The photos that no destination may hold, as of this moment, each with the reason."""
    sources: Callable[[bytes], Iterable[str]]
    """Where files with this digest were last seen."""
    libraries: Sequence[str]
    """The folders that photos are being read from."""
    refuge: Path
    """Where files go that may not stay in a destination, and that cannot be made again."""

    def is_last(self, folder: Path, copy: Entry) -> bool:
        """Whether it is an exact copy, and no other file with its bytes is at hand."""
        own = os.path.realpath(locate(folder, copy.path))
        return is_exact(copy) and not any(
            os.path.realpath(source) != own and _digest_at(source) == copy.digest
            for source in self.sources(copy.digest)
        )


def set_aside(path: str | Path, refuge: Path) -> Path:
    refuge.mkdir(mode=0o700, parents=True, exist_ok=True)
    target = refuge / Names(listing(refuge)).claim(*os.path.splitext(os.path.basename(path)))
    patiently(shutil.move, path, target, _copy_durably)
    return target


def _copy_durably(source: str, target: str) -> None:
    shutil.copyfile(source, target)
    with open(target, "r+b") as file:
        os.fsync(file.fileno())


def _digest_at(path: str) -> bytes | None:
    try:
        status = os.stat(path)
        return _remembered_digest(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except OSError:
        return None


@lru_cache(maxsize=4096)
def _remembered_digest(path: str, *stamp: int) -> bytes | None:
    """A preview plans again at every click."""
    return digest_of(path) if os.path.isfile(path) else None
