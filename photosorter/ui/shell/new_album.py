"""Asking for a new album's name, and for what it holds before any answer."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QLineEdit, QWidget

from photosorter.ui.widgets.controls import ask, combo, fields, label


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


def ask_new_album(parent: QWidget, name: str, chosen: Callable[[str, str], object]) -> None:
    """`chosen` gets the name and the kind."""
    field, about = QLineEdit(name), label(role="faint", wrap=True)
    field.setAccessibleName(QCoreApplication.translate("Kinds", "Name"))
    field.setMinimumWidth(300)
    field.selectAll()
    about.setMinimumHeight(2 * about.fontMetrics().lineSpacing())
    names = {text: kind for kind, (text, _) in kinds().items()}
    kind = combo(QCoreApplication.translate("Kinds", "Kind"), names)
    make = ask(
        parent,
        QCoreApplication.translate("Kinds", "New album"),
        fields(field, kind, about),
        QCoreApplication.translate("Kinds", "Make album"),
        lambda: chosen(field.text(), kind.currentData()),
    )

    def describe() -> None:
        about.setText(kinds()[kind.currentData()][1])
        make.setEnabled(bool(field.text().strip()))

    field.textChanged.connect(describe)
    kind.currentIndexChanged.connect(describe)
    describe()
    field.setFocus()
