"""The line at the bottom: what the scan is doing, and its controls."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from photosorter.library.runtime.progress import Phase
from photosorter.library.search import model
from photosorter.ui.session.contents import Contents
from photosorter.ui.session.session import CLOSER_ROUND, Session
from photosorter.ui.widgets.controls import (
    button,
    data_size,
    label,
    number,
    photos,
    restyle,
    squeezable,
)

SAID_MS = 6000


class Status(QStatusBar):
    def __init__(self, session: Session, contents: Contents) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session, scanning = session, session.scanning
        self._contents, self._said = contents, ""
        self._saying = QTimer(self, singleShot=True, interval=SAID_MS)
        self._saying.timeout.connect(self._show)
        self.text = squeezable(label(role="faint"))
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(self.tr("Progress"))
        self._bar.setFixedWidth(180)
        self._for_search = False
        """The bar and its buttons are the search model's, since the scan has no use for them."""
        self.pause = button(self.tr("Pause"), self._toggle_pause, "quiet")
        self.stop = button(self.tr("Stop"), self._stop, "quiet")
        self.resume = button(self.tr("Resume"), scanning.start, "quiet")
        self.setContentsMargins(14, 0, 8, 0)
        self.setFixedHeight(36)
        self.addWidget(self.text, 1)
        for each in (self._bar, self.pause, self.stop, self.resume):
            self.addPermanentWidget(each)
        scanning.reported.connect(self._show)
        session.searching.reported.connect(self._show)
        contents.changed.connect(self._show)
        session.learned.connect(self._show)
        self._show()

    def say(self, text: str) -> None:
        """For a few seconds, in the place of what the scan is doing."""
        self._said = text
        self._saying.start()
        self._show()

    def _toggle_pause(self) -> None:
        work = self._session.searching if self._for_search else self._session.scanning
        work.pause(not work.paused)

    def _stop(self) -> None:
        session = self._session
        (session.searching.stop_download if self._for_search else session.scanning.stop)()

    def _show(self) -> None:
        scanning, searching = self._session.scanning, self._session.searching
        # Looking for changes in a folder that is already open is not worth a flicker.
        busy = scanning.phase is not None and not (
            scanning.phase is Phase.FINDING and scanning.walked and not scanning.paused
        )
        downloading = searching.downloaded is not None
        indexing = searching.unfinished and not (busy or scanning.stopped or scanning.problem)
        self._for_search = downloading or indexing
        if self._for_search:
            (text, done, total), paused = self._of_search(), searching.paused
        else:
            text = self._doing() if busy else self._resting()
            done, total, paused = scanning.done, scanning.total, scanning.paused
        said = self._said if self._saying.isActive() else ""
        self.text.setText(said or text)
        if bool(said) != self.text.property("said"):
            restyle(self.text, said=bool(said))
        self._bar.setRange(0, 1000 if total else 0)
        self._bar.setValue(1000 * done // max(total, 1))
        self.pause.setText(self.tr("Resume") if paused else self.tr("Pause"))
        self._bar.setVisible(busy or self._for_search)
        self.pause.setVisible((busy or indexing) and not downloading)
        self.stop.setVisible(busy or downloading)
        self.resume.setVisible(scanning.stopped and not downloading)

    def _of_search(self) -> tuple[str, int, int]:
        searching = self._session.searching
        if (done := searching.downloaded) is not None:
            text = self.tr("Getting the search model, just this once: {done} of {total}")
            return text.format(done=data_size(done), total=data_size(model.SIZE)), done, model.SIZE
        done, total = searching.indexed, searching.total
        text = self.tr("Indexing for search: {done} of {total}")
        text = text.format(done=number(done), total=number(total))
        if searching.paused:
            text = self.tr("Paused. {progress}").format(progress=text)
        return text, done, total

    def _resting(self) -> str:
        scanning = self._session.scanning
        if scanning.problem:
            return scanning.problem
        if scanning.stopped:
            return self.tr("Stopped. Photos that are not yet analysed stay unsorted.")
        if (doubtful := len(self._session.library.learner.wanted)) > CLOSER_ROUND:
            text = self.tr("Sorted. Taking a closer look at the doubtful photos: {count} to go.")
            return text.format(count=number(doubtful))
        if new := len(self._contents.new):
            return self.tr("Up to date. New since last time: {photos}.").format(photos=photos(new))
        return self.tr("Up to date. Your answers are saved as you give them.")

    def _doing(self) -> str:
        scanning = self._session.scanning
        done, total, rate = scanning.done, scanning.total, scanning.rate
        if scanning.phase is Phase.FINDING:
            return self.tr("Finding photos…")
        if scanning.phase is Phase.DOWNLOADING:
            text = self.tr("Downloading what recognises photos, just this once: {done} of {total}")
            return text.format(done=data_size(done), total=data_size(total))
        text = self.tr("Analysing {done} of {total}")
        if scanning.phase is Phase.FITTING:
            text = self.tr("Getting to know your photos: {done} of {total}")
        text = text.format(done=number(done), total=number(total))
        if scanning.paused:
            return self.tr("Paused. {progress}").format(progress=text)
        if not rate:
            return text
        seconds = round((total - done) / rate)
        left = self.tr("{count} s left") if seconds < 90 else self.tr("{count} min left")
        left = left.format(count=seconds if seconds < 90 else round(seconds / 60))
        return ", ".join((text, self.tr("{rate} a second").format(rate=round(rate)), left))
