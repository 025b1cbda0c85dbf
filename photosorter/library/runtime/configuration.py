"""Where things are kept, and the preferences that the window and the commands share."""

import json
import os
from dataclasses import asdict, dataclass, fields
from pathlib import Path

import platformdirs

from photosorter.errors import PhotoSorterError
from photosorter.features import DEFAULT
from photosorter.message import Message

_DIRS = platformdirs.PlatformDirs("photosorter", appauthor=False)


def _place(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()


def config_folder() -> Path:
    return _place("PHOTOSORTER_CONFIG", _DIRS.user_config_path)


def cache_folder() -> Path:
    return _place("PHOTOSORTER_CACHE", _DIRS.user_cache_path)


def models_folder() -> Path:
    """Outside the cache, so that clearing it never calls for another download."""
    return _place("PHOTOSORTER_MODELS", _DIRS.user_data_path / "models")


def catalogue_file() -> Path:
    chosen = Preferences.load().catalogue
    return _place("PHOTOSORTER_CATALOG", Path(chosen or _DIRS.user_data_path / "catalogue.db"))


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
