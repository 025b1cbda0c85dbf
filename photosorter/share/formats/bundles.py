"""The files that lie beside an album's folder and hold its photos: ZIPs and books."""

from collections.abc import Callable
from typing import BinaryIO

from photosorter.message import Message
from photosorter.photos.read import digest
from photosorter.share.destination import notices
from photosorter.share.destination.album_folder import AlbumFolder
from photosorter.share.destination.earlier_exports import BESIDE


class Bundles:
    """The parts of one kind. Each is `put`, and then `finish` removes any others."""

    def __init__(self, folder: AlbumFolder, kind: str, suffix: str, count: int) -> None:
        self._folder, self._kind, self._suffix, self._count = folder, kind, suffix, count
        self._names = folder.names(kind, BESIDE)
        self._paths: set[str] = set()
        self._warnings: list[Message] = []

    def part(self, number: int) -> str:
        """Such as "2 of 3", and empty for the only one."""
        return f"{number} of {self._count}" if self._count > 1 else ""

    def stem(self, number: int) -> str:
        return " ".join(filter(None, (self._folder.path.name, self.part(number))))

    def put(
        self, number: int, made_from: object, fill: Callable[[BinaryIO], None]
    ) -> tuple[str, bool]:
        """Its path, and whether it had to be filled: not if it was `made_from` the same before."""
        folder, stem = self._folder, self.stem(number)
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
        if path in folder.intact and folder.intact[path].recipe == recipe:
            return path, False
        with folder.writing(path, recipe) as file:
            fill(file)
        folder.land()
        if path not in folder.intact:
            self._warnings.append(notices.in_the_way(name))
        return path, True

    def finish(self) -> list[Message]:
        """Returns lines for the owner."""
        self._folder.remove(self._folder.of_kind(self._kind).keys() - self._paths)
        return self._warnings
