"""Where things are kept, and the preferences that the window and the commands share."""

import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from functools import cache
from pathlib import Path

import platformdirs

from photosorter.errors import PhotoSorterError
from photosorter.features import DEFAULT
from photosorter.message import Message

_DIRS = platformdirs.PlatformDirs("photosorter", appauthor=False)


def _place(variable: str, default: Callable[[], Path]) -> Path:
    return Path(os.environ.get(variable) or default()).expanduser().absolute()


def _usual(place: Path) -> Path:
    if sys.platform == "win32":
        return out_of_app_data(_DIRS.user_data_path) / place.relative_to(_DIRS.user_data_path)
    return place


@cache  # one answer for the whole run
def out_of_app_data(earlier: Path) -> Path:
    """The folder for everything on Windows, to which the `earlier` one is moved if there is one.

    The Microsoft Store's Python is given an AppData of its own, which other programs cannot see
    and which is deleted with it. Every Python uses the same place, so that any finds the answers.
    """
    folder = Path.home() / ".photosorter"
    if not folder.exists():
        with suppress(OSError):  # there is none, or it is in use and moves another time
            earlier.resolve().rename(folder)
    return earlier if earlier.exists() and not folder.exists() else folder


def config_folder() -> Path:
    return _place("PHOTOSORTER_CONFIG", lambda: _usual(_DIRS.user_config_path))


def cache_folder() -> Path:
    return _place("PHOTOSORTER_CACHE", lambda: _usual(_DIRS.user_cache_path))


def models_folder() -> Path:
    """Outside the cache, so that clearing it never calls for another download."""
    return _place("PHOTOSORTER_MODELS", lambda: _usual(_DIRS.user_data_path / "models"))


def catalogue_file() -> Path:
    chosen, usual = Preferences.load().catalogue, _DIRS.user_data_path / "catalogue.db"
    return _place("PHOTOSORTER_CATALOG", lambda: Path(chosen or _usual(usual)))


@dataclass(frozen=True)
class Preferences:
    features: str = DEFAULT
    """The window's feature method. Commands take `--features`."""
    workers: int = 0
    """0 is one for each core."""
    catalogue: str = ""
    """Empty for the default place."""

    def __post_init__(self) -> None:
        for field in fields(self):
            if type(getattr(self, field.name)) is not type(field.default):
                raise TypeError(f"“{field.name}” must be like {json.dumps(field.default)}")
        if self.workers < 0:
            raise ValueError("“workers” cannot be negative")

    @classmethod
    def load(cls) -> "Preferences":
        path = _preferences_file()
        try:
            return cls(**json.loads(path.read_bytes())) if path.exists() else cls()
        except (OSError, ValueError, TypeError) as error:
            # Defaults would hide a moved catalogue, and with it every answer.
            raise PhotoSorterError(
                Message.tr(
                    "Could not read {file}: {cause}. Mend or delete it.", file=path, cause=error
                )
            ) from error

    def save(self) -> None:
        path = _preferences_file()
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        partial.write_text(json.dumps(asdict(self), indent=2), "ascii")
        partial.replace(path)


def _preferences_file() -> Path:
    return config_folder() / "preferences.json"
