"""Short ways to make the plain controls. Text that goes through them is never read as markup."""

import html
from collections.abc import Callable, Mapping
from itertools import pairwise

from PySide6.QtCore import QCoreApplication, QLocale, Qt
from PySide6.QtGui import QAction, QKeyEvent, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialog,
    QGridLayout,
    QLabel,
    QLayout,
    QMenu,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionButton,
    QStylePainter,
    QWidget,
)

from photosorter.ui.translation import readable
from photosorter.ui.widgets.theme import glyph_icon

Part = QWidget | QLayout | int | None
"""An int is a gap, and None is a stretch."""


def literal(text: str) -> str:
    """For buttons, menus and tabs, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def tip(text: str) -> str:
    return f"<p style='white-space:pre'>{html.escape(text)}</p>"


def number(count: int) -> str:
    return f"{count:,}" if QLocale().name() == "C" else QLocale().toString(count)


def videos(count: int) -> str:
    if count == 1:
        return QCoreApplication.translate("Counts", "1 video")
    return QCoreApplication.translate("Counts", "{count} videos").format(count=number(count))


def photos_and_videos(total: int, filmed: int) -> str:
    if filmed in (0, total):
        return videos(filmed) if filmed else photos(total)
    both = QCoreApplication.translate("Counts", "{photos} and {videos}")
    return both.format(photos=photos(total - filmed), videos=videos(filmed))


def photos(count: int) -> str:
    if count == 1:
        return QCoreApplication.translate("Counts", "1 photo")
    return QCoreApplication.translate("Counts", "{count} photos").format(count=number(count))


def data_size(size: int) -> str:
    return QLocale().formattedDataSize(size, 1, QLocale.DataSizeFormat.DataSizeSIFormat)


def label(text: str = "", role: str = "", *, wrap: bool = False, centred: bool = False) -> QLabel:
    made = QLabel(textFormat=Qt.TextFormat.PlainText, text=text, wordWrap=wrap)
    made.setProperty("role", role)
    if centred:
        made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def squeezable(widget: QLabel) -> QLabel:
    """However long its text, it never widens the window."""
    widget.setMinimumWidth(1)
    widget.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
    return widget


class _Button(QPushButton):
    """Enter presses the one with the focus. Qt's `autoDefault` would also press one without it."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """A squeezed one shortens its text, which Qt would run over its icon and its edges."""
        if (lacking := self.sizeHint().width() - self.width()) <= 0:
            super().paintEvent(event)
            return
        look, metrics = QStyleOptionButton(), self.fontMetrics()
        self.initStyleOption(look)
        room = metrics.horizontalAdvance(self.text()) - lacking
        look.text = metrics.elidedText(self.text(), Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawControl(QStyle.ControlElement.CE_PushButton, look)


def button(
    text: str, clicked: Callable[[], object], role: str = "", *, glyph: str = "", name: str = ""
) -> QPushButton:
    """`name` is for screen readers and the tool tip, where the text does not say enough."""
    made = _Button(literal(text), autoDefault=False)
    made.setProperty("role", role)
    made.setAccessibleName(name or text)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the photos
    if name:
        made.setToolTip(tip(name))
    if glyph:
        made.setIcon(glyph_icon(glyph))
    made.clicked.connect(lambda: clicked())
    return made


def combo(name: str, choices: Mapping[str, object]) -> QComboBox:
    made = QComboBox()
    made.setItemDelegate(QStyledItemDelegate(made))  # the style's own ignores the style sheet
    made.setAccessibleName(name)
    for text, value in choices.items():
        made.addItem(text, value)
    return made


def filled_when_shown(menu: QMenu, fill: Callable[[QMenu], None]) -> QMenu:
    def refill() -> None:
        menu.clear()
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


def add_choice(menu: QMenu, text: str, chosen: Callable[[], object], *, on: bool) -> QAction:
    action = QAction(text, menu, checkable=True, checked=on)
    action.triggered.connect(lambda: chosen())
    menu.addAction(action)
    return action


def slider(name: str, low: int, high: int, value: int) -> QSlider:
    made = QSlider(Qt.Orientation.Horizontal)
    made.setAccessibleName(name)
    made.setRange(low, high)
    made.setValue(value)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made


def row(*parts: Part, margin: int | tuple[int, int, int, int] = 0, gap: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margin, gap)


def column(*parts: Part, margin: int | tuple[int, int, int, int] = 0, gap: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margin, gap)


def _box(
    way: QBoxLayout.Direction,
    parts: tuple[Part, ...],
    margin: int | tuple[int, int, int, int],
    gap: int,
) -> QBoxLayout:
    box = QBoxLayout(way)
    box.setContentsMargins(*((margin,) * 4 if isinstance(margin, int) else margin))
    box.setSpacing(gap)
    for part in parts:
        if part is None:
            box.addStretch()
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def panel(name: str, layout: QLayout, widget: QWidget | None = None) -> QWidget:
    """A widget, new unless given, with this layout and the style sheet's look for `name`."""
    widget = widget or QWidget()
    widget.setObjectName(name)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    widget.setLayout(layout)
    return widget


def fields(*widgets: QWidget) -> QGridLayout:
    """One under another, each beside its accessible name."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(14)
    grid.setColumnStretch(1, 1)
    for line, widget in enumerate(widgets):
        grid.addWidget(label(widget.accessibleName()), line, 0)
        grid.addWidget(widget, line, 1)
    return grid


def restyle(widget: QWidget, **properties: bool) -> None:
    """Set properties that the style sheet goes by."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def tab_through(*widgets: QWidget) -> None:
    """Qt's own order is that in which they were made."""
    for earlier, later in pairwise(widgets):
        QWidget.setTabOrder(earlier, later)


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def message(
    parent: QWidget | None,
    title: str,
    detail: str = "",
    choices: Mapping[str, Callable[[], object] | None] | None = None,
) -> QMessageBox:
    """Shown without blocking. The first choice is the default, and the last one is Escape's."""
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setWindowTitle("Photo Sorter")
    box.setText(readable(f"{title}\n\n{detail}".strip()))
    choices = choices or {QCoreApplication.translate("Message", "OK"): None}
    for index, (text, chosen) in enumerate(choices.items()):
        added = box.addButton(literal(text), QMessageBox.ButtonRole.ActionRole)
        if chosen:
            added.clicked.connect(lambda _=False, chosen=chosen: chosen())
        if index == 0:
            box.setDefaultButton(added)
        box.setEscapeButton(added)
    box.open()
    return box


def ask(
    parent: QWidget, title: str, form: QLayout, verb: str, accepted: Callable[[], object]
) -> QPushButton:
    """A small dialog, shown without blocking. Returns the button that says yes."""
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    cancel = button(QCoreApplication.translate("Message", "Cancel"), dialog.reject)
    yes = button(verb, dialog.accept, "primary")
    layout = column(label(title, "heading"), form, row(None, cancel, yes), margin=20, gap=16)
    layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)  # as fields come and go
    dialog.setLayout(layout)
    yes.setDefault(True)
    tab_through(*dialog.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly))
    dialog.accepted.connect(accepted)
    dialog.open()
    return yes
