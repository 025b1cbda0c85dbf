"""What the window asks of whichever page is showing."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from photosorter.library.answers.editor import Editor
from photosorter.ui.session.session import Session


class Page(QWidget):
    moved = Signal()
    """The photos that an action would apply to have changed."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.album: int | None = None
        """The album that "this album" means here."""

    def targets(self) -> list[int]:
        """The photos that answers apply to."""
        return []

    def seen(self) -> list[int]:
        """The targets, without the shots that are stacked under them."""
        return self.targets()

    def current(self) -> int | None:
        """The one photo that is being looked at."""
        return next(iter(self.targets()), None)

    def zoom_by(self, steps: int) -> None:
        """Make the photos larger or smaller."""

    def reshape(self) -> None:
        """Photos may have been turned."""

    def toggle_favourite(self) -> None:
        self.session.toggle(self.seen(), lambda sorting: sorting.favourite, Editor.favourite)

    def turn(self, quarters: int) -> None:
        rows = self.targets()
        self.session.edit(lambda editor: editor.turn(rows, quarters), lambda _: self.reshape())

    def answer(self, album: int | None, also: bool = False) -> None:
        """Put the targets in an album, or in none."""
        if not (rows := self.targets()):
            return
        if album is None:
            self.session.edit(lambda editor: editor.in_none(rows))
        else:
            self.session.edit(lambda editor: (editor.also if also else editor.choose)(rows, album))
