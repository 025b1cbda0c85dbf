"""The files that lie beside an album's folder and hold its photos: ZIPs and books."""

from collections.abc import Callable
from typing import BinaryIO

from photosorter.message import Message
from photosorter.photos.read import digest
from photosorter.share.destination.album_folder import Shelf
from photosorter.share.destination.earlier_exports import BESIDE


class Bundles:
    """The parts of one kind. Each is `put`, and then `finish` removes any others."""

    def __init__(self, shelf: Shelf, kind: str, suffix: str, count: int) -> None:
        self._shelf, self._kind, self._suffix, self._count = shelf, kind, suffix, count
        self._names = shelf.names(kind, BESIDE)
        self._paths: set[str] = set()
        self._warnings: list[Message] = []

    def part(self, number: int) -> str:
        """Such as "2 of 3", and empty for the only one."""
        return f"{number} of {self._count}" if self._count > 1 else ""

    def stem(self, number: int) -> str:
        return " ".join(filter(None, (self._shelf.path.name, self.part(number))))

    def put(
        self, number: int, made_from: object, fill: Callable[[BinaryIO], None]
    ) -> tuple[str, bool]:
        """Its path, and whether it had to be filled: not if it was `made_from` the same before."""
        shelf, stem = self._shelf, self.stem(number)
        name = self._names.claim(stem, self._suffix)
        self._paths.add(path := BESIDE + name)
        if name != stem + self._suffix:
            self._warnings.append(
                Message.tr(
                    "{other} is not this export's, and stays: the file to send is {file}",
                    other=stem + self._suffix,
                    file=name,
                )
            )
        recipe = f"{self._kind} {digest(repr(made_from).encode()).hex()}"
        if path in shelf.intact and shelf.intact[path].recipe == recipe:
            return path, False
        with shelf.writing(path, recipe) as file:
            fill(file)
        shelf.land()
        return path, True

    def finish(self) -> list[Message]:
        """Returns lines for the owner."""
        self._shelf.remove(self._shelf.of_kind(self._kind).keys() - self._paths)
        return self._warnings
