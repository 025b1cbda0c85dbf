"""The number row, by where its keys are: a French keyboard has & é " there, not digits."""

import sys

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent

DIGITS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 0)
# Virtual key codes on macOS; scan codes on Windows, and on X11 and Wayland, which add 8.
CODES = {"darwin": (18, 19, 20, 21, 23, 22, 26, 28, 25, 29), "win32": range(2, 12)}
BY_PLACE = dict(zip(CODES.get(sys.platform, range(10, 20)), DIGITS, strict=True))


def digit_of(event: QKeyEvent) -> int | None:
    allowed = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier
    if event.modifiers() & ~allowed:
        return None
    code = event.nativeVirtualKey() if sys.platform == "darwin" else event.nativeScanCode()
    if code in BY_PLACE:
        return BY_PLACE[code]
    return event.key() - Qt.Key.Key_0 if Qt.Key.Key_0 <= event.key() <= Qt.Key.Key_9 else None


class NumberKeys(QObject):
    """An event filter for the window, and for lists, which would keep typed keys to themselves."""

    pressed = Signal(int, bool)
    """The digit, and whether Shift was held."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if (digit := digit_of(event)) is not None and not event.isAutoRepeat():
            self.pressed.emit(digit, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        return digit is not None
