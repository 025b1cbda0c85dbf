"""Under a video in the large view: a slider through its frames, and the way to a player."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QImage, QMouseEvent, QPixmap
from PySide6.QtWidgets import QWidget

from photosorter.errors import PhotoSorterError
from photosorter.photos.read import Unreadable
from photosorter.photos.video import clock
from photosorter.ui.session.session import Session
from photosorter.ui.session.thumbnails import as_image
from photosorter.ui.widgets import theme
from photosorter.ui.widgets.controls import button, label, row, slider
from photosorter.ui.widgets.skimming import length_of

TICKS_A_SECOND, KEY_STEPS, HANDLE = 100, 20, 14
# It lies on the picture, so it is the same in a light and a dark window.
STYLE = """
VideoBar { background: rgba(20, 21, 24, 200); border-radius: 10px; }
QLabel, QPushButton, QSlider { color: white; background: transparent; border: 0; }
QPushButton { font-weight: 600; }
QPushButton:hover, QPushButton:focus { background: rgba(255, 255, 255, 50); }
QSlider::groove:horizontal { background: rgba(255, 255, 255, 90); }
QSlider::handle:horizontal { background: white; }
"""


class VideoBar(QWidget):
    frame_changed = Signal()

    def __init__(self, session: Session, side: Callable[[], int], parent: QWidget) -> None:
        """`side` gives the long side that a frame should have."""
        super().__init__(parent)
        self._session, self._side = session, side
        self._lane = session.bridge.lane("frame")
        self._shown: tuple[int, int] | None = None
        """Row and turn."""
        self._loaded = 0
        self.frame: QPixmap | None = None
        """None until the owner moves away from the frame that stands for the video."""
        name = self.tr("Play with sound, in your video player (P)")
        self.play_button = button(" " + self.tr("Play"), self.play, name=name)
        self.play_button.setIcon(theme.glyph_icon("play", "#ffffff"))
        self.position = slider(self.tr("Moment in the video"), 0, 1, 0)
        self.position.valueChanged.connect(self._moved)
        self.position.installEventFilter(self)
        self.time = label()
        self.setLayout(row(self.play_button, self.position, self.time, margin=(4, 4, 14, 4)))
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setStyleSheet(STYLE)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.hide()

    def show_row(self, shown: int | None) -> None:
        """It hides for anything but a video."""
        table = self._session.table
        seconds = 0 if shown is None else table.durations([shown]).item()
        now = (shown, table.marks(shown).turn) if seconds and shown is not None else None
        if now == self._shown:
            return
        self._shown, self.frame = now, None
        self.setVisible(now is not None)
        if now:
            ticks = round(seconds * TICKS_A_SECOND)
            self.position.blockSignals(True)
            self.position.setRange(0, ticks)
            self.position.setSingleStep(max(ticks // KEY_STEPS, 1))
            self.position.setPageStep(max(ticks // 5, 1))
            self.position.setValue(round(table.moments([now[0]]).item() * TICKS_A_SECOND))
            self.position.blockSignals(False)
            self._loaded = self.position.value()
            self._moved()

    def step(self, way: int) -> None:
        self.position.setValue(self.position.value() + way * self.position.singleStep())

    def play(self) -> None:
        if self._shown:
            path = self._session.table.paths[self._shown[0]]
            if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
                problem = self.tr("No program on this computer offers to play the video.")
                self._session.bridge.failed.emit(PhotoSorterError(problem))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A click on the slider goes straight there, as in any player."""
        if event.type() == QEvent.Type.MouseButtonPress and isinstance(event, QMouseEvent):
            share = (event.position().x() - HANDLE / 2) / (self.position.width() - HANDLE)
            self.position.setValue(round(share * self.position.maximum()))
        return False

    def _moved(self) -> None:
        """One frame is decoded at a time, so that a drag shows as many as there is time for."""
        at, whole = self.position.value(), self.position.maximum()
        self.time.setText(f"{clock(at / TICKS_A_SECOND)} / {length_of(whole / TICKS_A_SECOND)}")
        if self._shown and at != self._loaded and not self._lane.pending:
            load = partial(self._load, self._shown[0], self._side(), at / TICKS_A_SECOND)
            self._lane.run(load, partial(self._store, self._shown, at))

    def _load(self, shown: int, side: int, moment: float) -> QImage | None:
        try:
            return as_image(self._session.library.pictures.large(shown, side, moment))
        except Unreadable:  # the canvas says why
            return None

    def _store(self, shown: tuple[int, int], at: int, image: QImage | None) -> None:
        if shown == self._shown:
            self._loaded = at
            self.frame = QPixmap.fromImage(image) if image else self.frame
            self.frame_changed.emit()
        self._moved()
