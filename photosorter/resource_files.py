"""Where the icons, the style sheet, the gallery's page and the trained parameters are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel and the frozen app carry the folder inside the package. A clone has it beside.
RESOURCES = (
    _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
)
