"""Pixels to a vector. A new method is one file and one entry in `METHODS`."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, cast

from photosorter.errors import PhotoSorterError
from photosorter.message import Message

if TYPE_CHECKING:
    from photosorter.features.method import Method


class Entry(NamedTuple):
    module: str
    """Holds the `Method`, under its name in capitals. Listing the methods imports none of them."""
    offer: Message | None = None
    """How the window's preferences offer it, if they do."""


METHODS = {
    "network": Entry("networks.network", Message.tr("Best (network, an 88 MB download)")),
    "cnn": Entry("networks.cnn", Message.tr("Faster, less exact (cnn, a 22 MB download)")),
    "codebook": Entry(
        "classic.codebook", Message.tr("No download, needs far more examples (codebook)")
    ),
    "surf": Entry("classic.surf"),
    "pixels": Entry("classic.pixels"),
}
DEFAULT = "network"


def method_named(name: str) -> "Method":
    if name not in METHODS:
        raise PhotoSorterError(
            Message.tr(
                "There is no method “{name}”: choose {names}.", name=name, names=", ".join(METHODS)
            )
        )
    module = import_module(f"{__name__}.{METHODS[name].module}")
    return cast("Method", getattr(module, name.upper()))
