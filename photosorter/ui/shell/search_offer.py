"""Asking whether to get the search model."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from photosorter.library.search import model
from photosorter.ui.session.searching import Searching
from photosorter.ui.widgets.controls import message, number


class SearchOffer(QObject):
    def __init__(self, searching: Searching, window: QWidget) -> None:
        super().__init__(window)
        self._searching, self._window = searching, window
        searching.model_wanted.connect(self._offer)

    def _offer(self, trouble: str) -> None:
        about = self.tr(
            "That takes one download of {size} MB from huggingface.co: Google's SigLIP, which "
            "understands English. It also makes albums from descriptions, and names groups. "
            "Your photos and your words stay on this computer.\n\n"
            "Without it, you can still search the names of files, folders and albums."
        )
        message(
            self._window,
            trouble or self.tr("Find photos by what they show?"),
            about.format(size=number(round(model.SIZE / 1e6))),
            {
                self.tr("Try again") if trouble else self.tr("Download"): self._searching.download,
                self.tr("Choose a folder…"): self._browse,
                self.tr("Not now"): self._searching.decline,
            },
        )

    def _browse(self) -> None:
        title = self.tr("Folder with the download")
        if folder := QFileDialog.getExistingDirectory(self._window, title):
            self._searching.adopt(folder)
