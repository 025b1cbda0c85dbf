"""Asking for a new album's name, and for what it holds before any answer."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QLineEdit, QWidget

from photosorter.store.album_rows import LONGEST_TEXT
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


def ask_new_album(
    parent: QWidget, name: str, description: str, chosen: Callable[[str, str, str], object]
) -> None:
    """`chosen` gets the name, the kind and the description."""
    field, about = QLineEdit(name), label(role="faint", wrap=True)
    field.setAccessibleName(QCoreApplication.translate("Kinds", "Name"))
    field.setMinimumWidth(300)
    field.selectAll()
    about.setMinimumHeight(2 * about.fontMetrics().lineSpacing())
    offers = {"": kinds()[""], DESCRIBED: describing()} | kinds()
    names = {text: kind for kind, (text, _) in offers.items()}
    kind, words = combo(QCoreApplication.translate("Kinds", "Kind"), names), _words(description)
    kind.setCurrentIndex(kind.findData(DESCRIBED if description else ""))

    def accept() -> None:
        if kind.currentData() == DESCRIBED:
            chosen(field.text(), "", words.text())
        else:
            chosen(field.text(), kind.currentData(), "")

    form = fields(field, kind, words, about)
    make = ask(
        parent,
        QCoreApplication.translate("Kinds", "New album"),
        form,
        QCoreApplication.translate("Kinds", "Make album"),
        accept,
    )

    def describe() -> None:
        described = kind.currentData() == DESCRIBED
        about.setText(offers[kind.currentData()][1])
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
