"""What the owner can do to photos and albums, wherever the request came from."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from photosorter.learn.albums.answers import Verdict
from photosorter.library.answers.editor import Editor
from photosorter.library.model.query import Query, matching
from photosorter.library.model.views import Kind, View, members
from photosorter.message import Message
from photosorter.store.album_rows import LONGEST_NAME, named
from photosorter.store.records import Album
from photosorter.ui.pages.page import Page
from photosorter.ui.session.session import Session
from photosorter.ui.shell.new_album import ask_album, ask_description
from photosorter.ui.translation import readable, translated
from photosorter.ui.widgets.controls import message
from photosorter.ui.widgets.reveal import reveal


class Commands(QObject):
    said = Signal(str)
    """A passing word for the status line."""
    album_filled = Signal(object)
    """The `View` of an album that was made of a folder or a group."""

    def __init__(self, session: Session, page: Callable[[], Page], window: QWidget) -> None:
        super().__init__(window)
        self._session, self._page, self._window = session, page, window
        self._before = session.sorting
        session.changed.connect(self._tell_of_placing)

    def press_number(self, digit: int, shift: bool) -> None:
        albums = self._session.albums
        if self._has_targets() and digit <= len(albums):
            self._page().answer(albums[digit - 1].id if digit else None, shift)

    def toggle_favourite(self) -> None:
        if self._has_targets():
            self._page().toggle_favourite()

    def turn(self, quarters: int) -> None:
        if self._has_targets():
            self._page().turn(quarters)

    def drop(self, view: View, rows: list[int]) -> None:
        if (album := view.album) is not None:
            self._session.edit(lambda editor: editor.choose(rows, album))
        elif view.kind is Kind.NO_ALBUM:
            self._session.edit(lambda editor: editor.in_none(rows))
        else:
            self._session.edit(lambda editor: editor.never_share(rows))

    def confirm(self) -> None:
        """Yes to this album, or outside an album to whatever each photo is guessed to be."""
        page, sorting = self._page(), self._session.sorting
        rows, album = page.targets(), page.album
        if album is not None:
            self._session.edit(lambda editor: editor.also(rows, album))
            return
        ids = np.array([each.id for each in sorting.albums])

        def guessed(row: int) -> list[int]:
            verdicts = sorting.verdicts[row]
            return list(ids[verdicts >= max(verdicts.max(initial=0), Verdict.UNSURE)].tolist())

        self._session.edit(lambda editor: editor.confirm({row: guessed(row) for row in rows}))

    def reject(self) -> None:
        rows, album = self._page().targets(), self._page().album
        if album is None:
            self.said.emit(self.tr("Open an album to take photos out of it, or press 0 for none."))
        else:
            self._session.edit(lambda editor: editor.reject(rows, album))

    def forget(self) -> None:
        rows = self._page().targets()
        self._session.edit(lambda editor: editor.clear(rows))

    def toggle_never_share(self) -> None:
        rows = self._page().targets()
        self._session.toggle(rows, lambda sorting: sorting.never_share, Editor.never_share)

    def reveal(self) -> None:
        if (row := self._page().current()) is not None:
            reveal(self._session.table.paths[row])

    def undo(self) -> None:
        self._take_step(Editor.undo, self.tr("Undone: {step}"), self.tr("Nothing to undo."))

    def redo(self) -> None:
        self._take_step(Editor.redo, self.tr("Redone: {step}"), self.tr("Nothing to redo."))

    def leave_out(self, folder: str, out: bool) -> None:
        self._take_step(lambda editor: editor.leave_out(folder, out))
        if out:
            text = self.tr("“{folder}” is left out. Its files stay where they are.")
            self.said.emit(text.format(folder=readable(os.path.basename(folder))))

    def add_album(
        self, rows: Sequence[int] = (), name: str = "", description: str = "", *, show: bool = False
    ) -> None:
        def add(name: str, kind: str, words: str, editor: Editor) -> View:
            with editor.one_step(Message.tr("Make the album {album}", album=name.strip())):
                album = editor.add_album(name, rows)
                if kind or words:
                    editor.change_album(album.id, partial(replace, kind=kind, description=words))
            return View(Kind.ALBUM, album.id)

        def finish(words: str, view: View) -> None:
            if show or words:
                self.album_filled.emit(view)
            if words:
                self._session.searching.want_model()

        def save(name: str, kind: str, words: str) -> None:
            self._session.edit(partial(add, name, kind, words), partial(finish, words))

        new = Album(0, name, description=description)
        ask_album(self._window, new, save, knows_kinds=self._session.knows_kinds)

    def add_album_for(self, view: View) -> None:
        """Described by the view's search. What was found by name alone makes examples instead."""
        session, found = self._session, view.query.words
        if not found:
            return
        # Under a name that an album has already, that album would be given the description.
        first = (found.text[:1].upper() + found.text[1:])[: LONGEST_NAME - 5]
        names = (f"{first} {number}" if number > 1 else first for number in count(1))
        name = next(each for each in names if not named(session.albums, each))
        rows = np.flatnonzero(members(session.table, session.sorting, view))
        if 2 * found.by_name_alone(rows).sum() > len(rows):
            self.add_album(rows.tolist(), name, show=True)
        else:
            self.add_album((), name, found.text)

    def describe_album(self, album: int) -> None:
        def save(words: str) -> None:
            self._change(album, kind="", description=words)
            if words.strip():
                self._session.searching.want_model()

        if found := self._session.album(album):
            ask_description(self._window, found.description, save)

    def add_album_of(self, folder: str) -> None:
        inside = matching(self._session.table, self._session.sorting, Query(folder=folder))
        name = readable(os.path.basename(folder))
        self.add_album(np.flatnonzero(inside).tolist(), name, show=True)

    def move_album(self, album: int, inside: int) -> None:
        self._change(album, inside=inside)

    def set_kind(self, album: int, kind: str) -> None:
        self._change(album, kind=kind, description="")

    def rename_album(self, album: int | None) -> None:
        def save(album: int, name: str, kind: str, words: str) -> None:
            self._change(album, name=name, kind=kind, description=words)
            if words:
                self._session.searching.want_model()

        if found := self._session.album(album):
            knows = self._session.knows_kinds
            ask_album(self._window, found, partial(save, found.id), knows_kinds=knows)

    def toggle_particular(self, album: int | None) -> None:
        if found := self._session.album(album):
            self._change(found.id, particular=not found.particular)

    def delete_album(self, album: int | None) -> None:
        if not (found := self._session.album(album)):
            return
        delete = partial(self._change, found.id, deleted=True)
        if not self._session.tally.examples[found.id]:
            delete()
            return
        message(
            self._window,
            self.tr("Delete the album “{name}”?").format(name=found.name),
            self.tr("No photo is deleted, and Undo brings the album back."),
            {self.tr("Delete album"): delete, self.tr("Cancel"): None},
        )

    def _tell_of_placing(self) -> None:
        """The learner has moved an album in the sidebar, which must not pass unexplained."""
        session, before = self._session, self._before
        self._before = session.sorting
        for album in session.albums if before.natures else ():
            around = session.album(session.sorting.inside.get(album.id))
            if around and album.inside is None and album.id not in before.inside:
                text = self.tr("{album} is now inside {around}. Album > Inside moves it out.")
                self.said.emit(text.format(album=album.name, around=around.name))

    def _has_targets(self) -> bool:
        if not (rows := self._page().targets()):
            self.said.emit(self.tr("Select some photos first."))
        return bool(rows)

    def _take_step(
        self, change: Callable[[Editor], Message | None], text: str = "", otherwise: str = ""
    ) -> None:
        """Say what the step was, and scan again if it left a folder out or brought one back."""
        left_out = self._session.library.catalogue.left_out

        def work(editor: Editor) -> tuple[Message | None, bool]:
            before = left_out()
            return change(editor), left_out() != before

        def finish(step: Message | None, folders_changed: bool) -> None:
            if text:
                self.said.emit(text.format(step=translated(step)) if step else otherwise)
            self._page().reshape()
            if folders_changed:
                self._session.scanning.start()

        self._session.edit(work, lambda result: finish(*result))

    def _change(self, album: int, **change: Any) -> None:
        self._session.edit(lambda editor: editor.change_album(album, partial(replace, **change)))
