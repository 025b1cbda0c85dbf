"""Asking for an album's name, and for what it holds before any answer."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QLineEdit, QWidget

from photosorter.store.album_rows import LONGEST_TEXT
from photosorter.store.records import Album
from photosorter.ui.widgets.controls import ask, combo, fields, label

DESCRIBED = "described"


def kinds() -> dict[str, tuple[str, str]]:
    """For each of `records.KINDS`, its name and what choosing it does."""
    return {
        "": (
            QCoreApplication.translate("Kinds", "Automatic"),
            QCoreApplication.translate("Kinds", "It learns from the photos that you put in it."),
        ),
        "cats": (
            QCoreApplication.translate("Kinds", "Cats"),
            QCoreApplication.translate("Kinds", "It fills itself with cats, with no clicks."),
        ),
        "dogs": (
            QCoreApplication.translate("Kinds", "Dogs"),
            QCoreApplication.translate("Kinds", "It fills itself with dogs, with no clicks."),
        ),
        "people": (
            QCoreApplication.translate("Kinds", "People"),
            QCoreApplication.translate(
                "Kinds", "It takes everyone. Photo Sorter cannot tell one person from another."
            ),
        ),
        "documents": (
            QCoreApplication.translate("Kinds", "Screenshots and documents"),
            QCoreApplication.translate(
                "Kinds", "It fills itself with screenshots, receipts and other pages."
            ),
        ),
        "none": (
            QCoreApplication.translate("Kinds", "None of these"),
            QCoreApplication.translate(
                "Kinds", "It goes by your answers alone, even if they are all of pets."
            ),
        ),
    }


def describing() -> tuple[str, str]:
    """As in `kinds`."""
    return (
        QCoreApplication.translate("Kinds", "Describe it"),
        QCoreApplication.translate(
            "Kinds", "It fills itself with what fits your words, and then learns from your answers."
        ),
    )


def kind_of(album: Album) -> str:
    """Among `kinds`, or `DESCRIBED`."""
    return DESCRIBED if album.description else album.kind or album.kind_by_name


def ask_album(
    parent: QWidget, album: Album, chosen: Callable[[str, str, str], object], *, knows_kinds: bool
) -> None:
    """`chosen` gets the name, the kind and the description. A new album has the id 0.

    A new name comes with a look at the kind, since Cats may become Kitties or Horses.
    """
    field, about = QLineEdit(album.name), label(role="faint", wrap=True)
    field.setAccessibleName(QCoreApplication.translate("Kinds", "Name"))
    field.setMinimumWidth(300)
    field.selectAll()
    about.setMinimumHeight(2 * about.fontMetrics().lineSpacing())
    offers = {"": kinds()[""], DESCRIBED: describing()} | kinds()
    offered = offers if knows_kinds else ("", DESCRIBED, album.kind)
    kind = combo(QCoreApplication.translate("Kinds", "Kind"), {offers[k][0]: k for k in offered})
    kind.setCurrentIndex(max(kind.findData(kind_of(album)), 0))
    words = _words(album.description)

    def accept() -> None:
        if kind.currentData() == DESCRIBED:
            chosen(field.text(), "", words.text())
        else:
            chosen(field.text(), kind.currentData(), "")

    form = fields(field, kind, words, about)
    title = QCoreApplication.translate("Kinds", "New album")
    verb = QCoreApplication.translate("Kinds", "Make album")
    if album.id:
        title = QCoreApplication.translate("Kinds", "Rename album")
        verb = QCoreApplication.translate("Kinds", "Save")
    make = ask(parent, title, form, verb, accept)

    def describe() -> None:
        described = kind.currentData() == DESCRIBED
        by_name = replace(album, name=field.text().strip()).kind_by_name if knows_kinds else ""
        about.setText(offers[kind.currentData() or by_name][1])
        for column in (0, 1):
            if (cell := form.itemAtPosition(2, column)) and (part := cell.widget()):
                part.setVisible(described)
        make.setEnabled(bool(field.text().strip() and (words.text().strip() or not described)))

    for changed in (field.textChanged, words.textChanged, kind.currentIndexChanged):
        changed.connect(describe)
    kind.activated.connect(lambda: words.setFocus() if words.isVisible() else None)
    describe()
    field.setFocus()


def ask_description(parent: QWidget, description: str, chosen: Callable[[str], object]) -> None:
    words = _words(description)
    words.selectAll()
    title, about = describing()
    form = fields(words, label(about, "faint", wrap=True))
    save = QCoreApplication.translate("Kinds", "Save")
    ask(parent, title, form, save, lambda: chosen(words.text()))
    words.setFocus()


def _words(description: str) -> QLineEdit:
    made = QLineEdit(description, maxLength=LONGEST_TEXT)
    made.setAccessibleName(QCoreApplication.translate("Kinds", "Photos of"))
    made.setPlaceholderText(QCoreApplication.translate("Kinds", "In English: a dog on a beach"))
    made.setMinimumWidth(300)
    return made
