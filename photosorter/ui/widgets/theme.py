"""Colours, the style sheet and icons, in light and dark."""

from dataclasses import asdict, dataclass
from functools import lru_cache
from string import Template

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from photosorter.resource_files import RESOURCES


@dataclass(frozen=True)
class Colours:
    page: str
    panel: str
    raised: str
    line: str
    text: str
    faint: str
    accent: str
    on_accent: str
    tint: str
    warning: str


LIGHT = Colours(
    "#ffffff", "#f5f4f1", "#e9e7e2", "#dbd8d2", "#1f2023", "#64656b",
    "#0f766e", "#ffffff", "#dcefec", "#a34a00",
)  # fmt: skip
DARK = Colours(
    "#17181a", "#202225", "#2d3034", "#3a3d42", "#ececee", "#a0a3aa",
    "#4cc9b8", "#06231f", "#1c3a37", "#f5b060",
)  # fmt: skip
# Dark enough for white text, and lightness differs too, for eyes that do not tell hues apart.
ALBUMS = ("#c2500f", "#1d63c9", "#7a3fc2", "#1b7f45", "#b8296b", "#0b7285", "#8a6500", "#555f70")
HEART = "#e0315b"

_current = LIGHT


def colours() -> Colours:
    return _current


def album_colour(album: int) -> QColor:
    return QColor(ALBUMS[(album - 1) % len(ALBUMS)])


def apply(app: QApplication, appearance: str) -> None:
    """`appearance` is "light", "dark", or anything else to follow the system."""
    global _current
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _current = c = {"light": LIGHT, "dark": DARK}.get(appearance, DARK if system_is_dark else LIGHT)
    palette, role = QPalette(QColor(c.raised), QColor(c.panel)), QPalette.ColorRole
    for colour, roles in (
        (c.page, (role.Base, role.ToolTipBase)),
        (c.panel, (role.AlternateBase,)),
        (c.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (c.faint, (role.PlaceholderText,)),
        (c.accent, (role.Highlight, role.Accent, role.Link)),
        (c.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#8b8d92"))
    app.setPalette(palette)
    sheet = Template((RESOURCES / "style.qss").read_text("utf-8"))
    app.setStyleSheet(
        sheet.substitute(asdict(c), icons=str(RESOURCES / "icons").replace("\\", "/"))
    )


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icon.svg"))


@lru_cache(maxsize=128)
def _glyph(name: str, colour: str) -> QSvgRenderer:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_bytes()
    return QSvgRenderer(drawing.replace(b"currentColor", colour.encode()))


def draw_glyph(painter: QPainter, name: str, rect: QRectF, colour: str) -> None:
    _glyph(name, colour).render(painter, rect)


def glyph_icon(name: str, colour: str = "#80838a") -> QIcon:
    """The usual grey reads on both backgrounds."""
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        draw_glyph(painter, name, QRectF(pixmap.rect()), colour)
    return QIcon(pixmap)
