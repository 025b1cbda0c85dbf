"""The owner's language: loading it, and putting the messages of the layers below into it."""

import os

from PySide6.QtCore import QCoreApplication, QLocale, QTranslator

from photosorter.errors import PhotoSorterError
from photosorter.message import Message


def install_language(app: QCoreApplication, folder: str) -> QTranslator:
    """From a file such as photosorter_de.qm, if the folder has one for the system's language."""
    translator = QTranslator(app)
    if translator.load(QLocale(), "photosorter", "_", folder):
        app.installTranslator(translator)
    return translator


def translated(words: object) -> str:
    """A message or an error, ready to show."""
    if isinstance(words, PhotoSorterError):
        words = words.args[0]
    if not isinstance(words, Message):
        return readable(str(words))
    values = {name: translated(value) for name, value in words.values.items()}
    return QCoreApplication.translate("Message", words.pattern).format(**values)


def readable(path: str) -> str:
    """A path whose bytes need not be text."""
    return os.fsencode(path).decode(errors="replace")
