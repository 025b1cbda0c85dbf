"""The pills on a photo that say where it stands. Shape and sign tell them apart, not colour."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache, partial
from itertools import compress

from PySide6.QtCore import QCoreApplication, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from photosorter.learn.albums.answers import Verdict
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import painted
from photosorter.ui.widgets import theme

HEIGHT, GAP, PADDING, TIGHT, GLYPH = 22, 3, 8, 4, 12
SMOKE, PAPER, INK = QColor(20, 21, 24, 185), QColor(255, 255, 255, 238), QColor("#1f2023")


class Tone(Enum):
    ANSWER = auto()
    """Solid, with a tick."""
    GUESS = auto()
    """Smoked glass, with a dot."""
    UNSURE = auto()
    """Pale, with a dashed edge and a question mark."""
    NOTE = auto()
    BUTTON = auto()


@dataclass(frozen=True)
class Badge:
    text: str
    tone: Tone
    album: int | None = None
    glyph: str = ""
    brief: str | None = None
    """What is written in the place of `text`, where that would be too much."""

    @property
    def written(self) -> str:
        return self.text if self.brief is None else self.brief

    @property
    def sign(self) -> str:
        return self.glyph or {Tone.ANSWER: "check", Tone.GUESS: "dot"}.get(self.tone, "")


def badges_of(session: Session, row: int) -> list[Badge]:
    sorting, found = session.sorting, []
    verdicts, settled = sorting.verdicts[row].tolist(), sorting.settled[row].tolist()
    for album, verdict, answered in zip(sorting.albums, verdicts, settled, strict=True):
        if verdict == Verdict.IN:
            found.append(Badge(album.name, Tone.ANSWER if answered else Tone.GUESS, album.id))
        elif verdict == Verdict.UNSURE:
            found.append(Badge(f"{album.name}?", Tone.UNSURE, album.id))
    if not found and settled and all(settled):
        found.append(Badge(QCoreApplication.translate("Badge", "None"), Tone.ANSWER))
    elif not found and any(settled):
        text = QCoreApplication.translate("Badge", "Not {albums}")
        names = ", ".join(album.name for album in compress(sorting.albums, settled))
        found.append(Badge(text.format(albums=names), Tone.ANSWER))
    if sorting.never_share[row]:
        text = QCoreApplication.translate("Badge", "Never share")
        found.append(Badge(text, Tone.NOTE, glyph="lock"))
    if row in session.slips:
        found.append(Badge(QCoreApplication.translate("Badge", "Check"), Tone.NOTE, glyph="alert"))
    return found


def spoken(badges: Iterable[Badge]) -> str:
    forms = {
        Tone.ANSWER: QCoreApplication.translate("Badge", "{} (your answer)"),
        Tone.GUESS: QCoreApplication.translate("Badge", "{} (guess)"),
        Tone.UNSURE: QCoreApplication.translate("Badge", "{} (unsure)"),
    }
    return ", ".join(forms.get(badge.tone, "{}").format(badge.text) for badge in badges)


def font() -> QFont:
    made = QFont()
    made.setPixelSize(12)
    made.setWeight(QFont.Weight.DemiBold)
    return made


@lru_cache(maxsize=1024)
def _width(text: str) -> int:
    return QFontMetrics(font()).horizontalAdvance(text)


def flow(badges: Iterable[Badge], frame: QRectF, *, signs: bool = True) -> list[QRectF]:
    """A place for each, in lines from the top left of the frame."""
    places = []
    x, y = frame.left(), frame.top()
    for badge in badges:
        around = 2 * PADDING + (GLYPH + 3) * bool(badge.sign) if signs else 2 * TIGHT
        width: float = _width(badge.written) + around + 1 if badge.written else HEIGHT
        width = min(max(width, HEIGHT), frame.width())
        if x + width > frame.right() + 0.5:
            x, y = frame.left(), y + HEIGHT + GAP
        places.append(QRectF(x, y, width, HEIGHT))
        x += width + GAP
    return places


def draw(painter: QPainter, badge: Badge, rect: QRectF, *, signs: bool = True) -> None:
    inner = QRectF(QPointF(1, 1), rect.size())  # with room for the dashed edge
    paint = partial(_paint, badge=badge, rect=inner, signs=signs)
    ratio = painter.device().devicePixelRatioF()
    pixmap = painted(f"{badge} {signs}", rect.size() + QSizeF(2, 2), ratio, paint)
    painter.drawPixmap(rect.topLeft() - inner.topLeft(), pixmap)


def _paint(painter: QPainter, badge: Badge, rect: QRectF, signs: bool) -> None:
    colour = theme.album_colour(badge.album) if badge.album else QColor("#5b5e66")
    pale = badge.tone in (Tone.UNSURE, Tone.BUTTON)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(colour if badge.tone is Tone.ANSWER else PAPER if pale else SMOKE)
    painter.setPen(Qt.PenStyle.NoPen)
    if badge.tone is Tone.UNSURE:
        painter.setPen(QPen(colour, 1.5, Qt.PenStyle.DashLine))
    radius = 6 if badge.tone is Tone.BUTTON or not signs else rect.height() / 2
    painter.drawRoundedRect(rect, radius, radius)
    inset = PADDING - 1 if signs else 1
    text = rect.adjusted(inset, 0, -inset, 0)
    if badge.sign and (signs or not badge.written):
        spot = QRectF(text.left(), rect.center().y() - GLYPH / 2, GLYPH, GLYPH)
        if not badge.written:
            spot.adjust(-1, -1, 1, 1)
            spot.moveCenter(rect.center())
        text.setLeft(spot.right() + 3)
        if badge.sign == "dot":
            painter.setBrush(colour.lighter(150))
            painter.drawEllipse(spot.center(), 3.5, 3.5)
        else:
            theme.draw_glyph(painter, badge.sign, spot, INK.name() if pale else "#ffffff")
    painter.setFont(font())
    numbered = badge.tone is Tone.BUTTON and badge.written.isdigit()  # as in the sidebar
    painter.setPen(colour if numbered else INK if pale else QColor("white"))
    keep_end = badge.tone is Tone.UNSURE  # its question mark
    cut = Qt.TextElideMode.ElideMiddle if keep_end else Qt.TextElideMode.ElideRight
    words = painter.fontMetrics().elidedText(badge.written, cut, math.ceil(text.width()))
    painter.drawText(text, Qt.AlignmentFlag.AlignCenter, words)


def draw_heart(painter: QPainter, rect: QRectF, *, full: bool) -> None:
    def paint(inner: QPainter) -> None:
        disc = QRectF(QPointF(), rect.size())
        inner.setRenderHint(QPainter.RenderHint.Antialiasing)
        inner.setPen(Qt.PenStyle.NoPen)
        inner.setBrush(PAPER if full else SMOKE)
        inner.drawEllipse(disc)
        glyph, colour = ("hearted", theme.HEART) if full else ("heart", "#ffffff")
        theme.draw_glyph(inner, glyph, disc.adjusted(3.5, 4, -3.5, -3), colour)

    ratio = painter.device().devicePixelRatioF()
    painter.drawPixmap(rect.topLeft(), painted(f"heart {full}", rect.size(), ratio, paint))


def draw_all(painter: QPainter, badges: list[Badge], frame: QRectF) -> None:
    for badge, rect in zip(badges, flow(badges, frame), strict=True):
        if rect.bottom() <= frame.bottom():
            draw(painter, badge, rect)
