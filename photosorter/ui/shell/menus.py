"""The menu bar and the context menus, and the sheet that lists their shortcuts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QFormLayout, QMainWindow, QMenu, QWidget

from photosorter import __version__
from photosorter.store.records import TOP
from photosorter.ui.session.session import Session
from photosorter.ui.shell.commands import Commands
from photosorter.ui.shell.new_album import describing, kind_of, kinds
from photosorter.ui.shell.view_list import may_hold
from photosorter.ui.shell.workspace import Workspace
from photosorter.ui.translation import translated
from photosorter.ui.widgets.controls import (
    add_choice,
    button,
    column,
    filled_when_shown,
    label,
    literal,
    message,
    row,
)

Keys = QKeySequence.StandardKey


@dataclass(frozen=True)
class FileCommands:
    """What the File menu asks of the window that holds it."""

    open_folder: Callable[[], object]
    add_folder: Callable[[], object]
    close_folders: Callable[[], object]
    edit_preferences: Callable[[], object]
    import_albums: Callable[[], object]
    write_sidecars: Callable[[], object]


class Menus(QObject):
    def __init__(
        self,
        window: QMainWindow,
        workspace: Workspace,
        session: Session,
        commands: Commands,
        files: FileCommands,
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._session = window, workspace, session
        self._commands, browser, bar = commands, workspace.browser, window.menuBar()
        self._need_folder: list[QAction] = []
        add = self._add

        file = bar.addMenu(self.tr("&File"))
        add(file, self.tr("&Open Folder…"), files.open_folder, Keys.Open, always=True)
        add(file, self.tr("&Add Folder…"), files.add_folder, "Ctrl+Shift+O")
        add(file, self.tr("&Close Folders"), files.close_folders, Keys.Close)
        file.addSeparator()
        add(file, self.tr("&Import Albums…"), files.import_albums, "Ctrl+I")
        add(file, self.tr("&Export…"), workspace.export, "Ctrl+E")
        add(file, self.tr("&Write Sidecars…"), files.write_sidecars)
        file.addSeparator()
        preferences = add(
            file, self.tr("&Preferences…"), files.edit_preferences, "Ctrl+,", always=True
        )
        preferences.setMenuRole(QAction.MenuRole.PreferencesRole)
        add(file, self.tr("&Quit"), window.close, "Ctrl+Q", always=True)

        self._edit = edit = bar.addMenu(self.tr("&Edit"))
        self.undo = add(edit, self.tr("&Undo"), commands.undo, Keys.Undo)
        self.redo = add(edit, self.tr("&Redo"), commands.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        edit.aboutToShow.connect(partial(self._name_steps, True))
        edit.aboutToHide.connect(partial(self._name_steps, False))
        edit.addSeparator()
        add(edit, self.tr("&Find…"), workspace.search, Keys.Find)
        add(edit, self.tr("Select &All"), browser.grid.selectAll, Keys.SelectAll)

        self.photo = photo = bar.addMenu(self.tr("&Photo"))
        self._first = photo.addSeparator()
        self._album_actions: list[QAction] = []
        add(photo, self.tr("&Confirm"), commands.confirm, "Y")
        self._reject = add(photo, self.tr("Not This &Album"), commands.reject, "Del", "Backspace")
        add(photo, self.tr("&Forget Answers"), commands.forget, "F")
        self._never = add(photo, self.tr("&Never Share"), commands.toggle_never_share, "N")
        self._never.setCheckable(True)
        photo.addSeparator()
        self._liked = add(photo, self.tr("Fa&vourite"), commands.toggle_favourite, "H")
        self._liked.setCheckable(True)
        add(photo, self.tr("&Turn Right"), partial(commands.turn, 1), "T")
        add(photo, self.tr("Turn L&eft"), partial(commands.turn, -1), "Shift+T")
        photo.addSeparator()
        large = add(photo, self.tr("&Large View"), workspace.toggle_large, "Space", "Return")
        large.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)  # buttons need Space too
        browser.grid.addAction(large)
        workspace.viewer.canvas.addAction(large)
        add(photo, self.tr("&Zoom"), workspace.toggle_zoom, "Z")
        add(photo, self.tr("&More Like This"), workspace.find_similar, "L")
        add(photo, self.tr("Mark &Subject"), workspace.mark_subject, "M")
        add(photo, self.tr("Show &in File Manager"), commands.reveal, "Ctrl+Shift+R")
        photo.aboutToShow.connect(self._fill_photo_menu)
        photo.aboutToHide.connect(self._enable, Qt.ConnectionType.QueuedConnection)

        self.album = album = bar.addMenu(self.tr("&Album"))
        add(album, self.tr("&New Album…"), commands.add_album, Keys.New)
        self._of_album = [
            add(album, text, partial(self._for_album, command), *keys)
            for text, command, keys in (
                (self.tr("&Rename…"), commands.rename_album, ["F2"]),
                (self.tr("One &Particular Pet"), commands.toggle_particular, []),
                (self.tr("&Delete Album"), commands.delete_album, []),
            )
        ]
        self._of_album[1].setCheckable(True)
        for text, fill in (
            (self.tr("&Kind"), self._list_kinds),
            (self.tr("&Inside"), self._list_places),
        ):
            entry = album.insertMenu(self._of_album[1], filled_when_shown(QMenu(text, album), fill))
            self._of_album.append(entry)
            self._need_folder.append(entry)

        view = bar.addMenu(self.tr("&View"))
        add(view, self.tr("&Next in Sidebar"), partial(workspace.step, 1), "Ctrl+Down")
        add(view, self.tr("&Previous in Sidebar"), partial(workspace.step, -1), "Ctrl+Up")
        add(view, self.tr("Re&view"), workspace.review_photos, "R")
        add(view, self.tr("&Refresh"), browser.arrange, "F5", "Ctrl+R")
        view.addSeparator()
        for text, step, keys in (
            (self.tr("&Larger"), 1, (Keys.ZoomIn, "Ctrl+=")),
            (self.tr("&Smaller"), -1, (Keys.ZoomOut,)),
        ):
            add(view, text, partial(self._zoom_by, step), *keys)
        stack = add(
            view, self.tr("Stack &Bursts"), lambda: browser.set_stacking(not browser.stacking)
        )
        stack.setCheckable(True)
        stack.setChecked(browser.stacking)
        add(view, self.tr("&Why Panel"), workspace.toggle_why, "W")

        help_ = bar.addMenu(self.tr("&Help"))
        add(help_, self.tr("&Keyboard Shortcuts"), self.show_shortcuts, "F1", always=True)
        add(help_, self.tr("&About Photo Sorter"), self._about, always=True)

        for widget in (browser.grid, workspace.viewer.canvas, workspace.review.canvas):
            widget.customContextMenuRequested.connect(partial(self._pop_up, photo, widget))
        views = workspace.sidebar.views
        views.customContextMenuRequested.connect(partial(self._pop_up, album, views))
        session.changed.connect(self._enable)
        session.scanning.reported.connect(self._enable)
        workspace.navigated.connect(self._enable)
        self._enable()

    def show_shortcuts(self) -> None:
        sheet = QDialog(self._window)
        sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        sheet.setWindowTitle(self.tr("Keyboard shortcuts"))
        lines = [
            ("1 … 9", self.tr("In exactly this album")),
            (self.tr("Shift+1 … 9"), self.tr("In this album too")),
            ("0", self.tr("In no album")),
            ("B", self.tr("In Review: both, or several")),
            ("←  →", self.tr("In Review: back, skip")),
            (self.tr("Arrows"), self.tr("In Mark subject: move the brush")),
            (self.tr("Shift+arrows"), self.tr("In Mark subject: brush")),
            ("S  B", self.tr("In Mark subject: subject, background")),
            (self.tr("Arrows"), self.tr("Zoomed in: move the photo")),
            (self.tr("PgUp  PgDn"), self.tr("In the large view: previous, next")),
            (self.tr("Ctrl+Enter"), self.tr("In Export: write the albums")),
        ]
        for action in self._window.actions():
            if keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
                lines.append((keys, action.text().replace("&", "").rstrip("…").capitalize()))
        halves = [QFormLayout(horizontalSpacing=18, verticalSpacing=8) for _ in range(2)]
        for place, (keys, text) in enumerate(lines):
            halves[2 * place // len(lines)].addRow(label(keys, "heading"), label(text))
        close = row(None, button(self.tr("Close"), sheet.accept))
        sheet.setLayout(column(row(*halves, gap=44), close, margin=24))
        sheet.open()

    def _add(
        self,
        menu: QMenu,
        text: str,
        command: Callable[[], object],
        *keys: str | Keys,
        always: bool = False,
    ) -> QAction:
        action = QAction(text, self)
        action.setShortcuts([QKeySequence(each) for each in keys])
        action.triggered.connect(lambda: command())
        menu.addAction(action)
        self._window.addAction(action)
        if not always:
            self._need_folder.append(action)
        return action

    def _zoom_by(self, steps: int) -> None:
        self._workspace.page().zoom_by(steps)

    def _name_steps(self, named: bool) -> None:
        """Only while the menu is open. The sheet of shortcuts shows these texts too, and the keys
        must work for a step that is still being saved.
        """
        editor = self._session.library.editor
        for action, steps, plain, full in (
            (self.undo, editor.done[-1:], self.tr("&Undo"), self.tr("&Undo: {step}")),
            (self.redo, editor.undone[-1:], self.tr("&Redo"), self.tr("&Redo: {step}")),
        ):
            step = literal(translated(steps[0].description)) if steps and named else ""
            action.setText(full.format(step=step) if step else plain)
            action.setEnabled(bool(self._session.library.folders and (steps or not named)))

    def _list_kinds(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        if album := self._session.album(self._workspace.page().album):
            knows = self._session.knows_kinds
            now = kind_of(album) if knows or album.description else ""
            for kind, (text, about) in kinds().items():
                choose = partial(self._commands.set_kind, album.id, kind)
                choice = add_choice(menu, text, choose, on=kind == now)
                choice.setToolTip(about)
                # The name Cats leaves nothing to be automatic about.
                choice.setEnabled(knows if kind else not (knows and album.kind_by_name))
            (text, about), describe = describing(), partial(self._commands.describe_album, album.id)
            add_choice(menu, f"{text}…", describe, on=bool(album.description)).setToolTip(about)

    def _list_places(self, menu: QMenu) -> None:
        sorting, album = self._session.sorting, self._workspace.page().album
        if album is not None:
            places = {each.id: literal(each.name) for each in may_hold(sorting, album)}
            for place, text in ({TOP: self.tr("No Other Album")} | places).items():
                move = partial(self._commands.move_album, album, place)
                add_choice(menu, text, move, on=sorting.inside.get(album, TOP) == place)

    def _for_album(self, command: Callable[[int | None], None]) -> None:
        command(self._workspace.page().album)

    def _enable(self) -> None:
        session = self._session
        opened, album = bool(session.library.folders), session.album(self._workspace.page().album)
        # These menus have their own say while they are open.
        in_sight = [
            a for menu in (self._edit, self.photo) if menu.isVisible() for a in menu.actions()
        ]
        for action in self._need_folder:
            if action not in in_sight:
                action.setEnabled(opened and (album is not None or action not in self._of_album))
        self._of_album[1].setChecked(bool(album and album.particular))

    def _fill_photo_menu(self) -> None:
        page, session = self._workspace.page(), self._session
        rows = page.targets()
        for action in self._album_actions:
            self.photo.removeAction(action)
            action.deleteLater()
        choices: list[tuple[str, Callable[[], object]]] = [
            (literal(album.name) + f"\t{place}" * (place < 10), partial(page.answer, album.id))
            for place, album in enumerate(session.albums, 1)
        ]
        choices.append((self.tr("No Album") + "\t0", partial(page.answer, None)))
        choices.append((self.tr("New Album…"), partial(self._commands.add_album, rows)))
        self._album_actions = [QAction(text, self) for text, _ in choices]
        for action, (_, command) in zip(self._album_actions, choices, strict=True):
            action.triggered.connect(lambda _=False, command=command: command())
        self.photo.insertActions(self._first, self._album_actions)
        for action in self.photo.actions():
            action.setEnabled(bool(rows))
        self._reject.setEnabled(bool(rows) and page.album is not None)
        self._liked.setChecked(bool(rows) and bool(session.sorting.favourite[page.seen()].all()))
        self._never.setChecked(bool(rows) and bool(session.sorting.never_share[rows].all()))

    def _pop_up(self, menu: QMenu, widget: QWidget, point: QPoint) -> None:
        menu.popup(widget.mapToGlobal(point))

    def _about(self) -> None:
        about = self.tr(
            "Sorts photos into albums from a few examples, on this computer alone.\n\n"
            "MIT licence. Built on Qt (LGPL), ONNX Runtime, "
            "Meta's DINOv2 and Google's SigLIP (both Apache-2.0)."
        )
        message(self._window, f"Photo Sorter {__version__}", about)
