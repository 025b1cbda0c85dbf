"""What the owner has decided about the search model. The window and the commands share it."""

from enum import StrEnum
from pathlib import Path

from photosorter.library.runtime import configuration


class Setting(StrEnum):
    UNASKED = ""
    DECLINED = "declined"
    ON = "on"
    """They have searched in the window, which now keeps the full index up."""
    PAUSED = "paused"

    @classmethod
    def load(cls) -> "Setting":
        try:
            return cls(_file().read_text("utf-8-sig").strip())
        except (OSError, ValueError):
            return cls.UNASKED

    def save(self) -> None:
        _file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _file().write_text(self, "ascii")


def _file() -> Path:
    return configuration.config_folder() / "search.txt"
