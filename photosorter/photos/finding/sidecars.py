"""Which of a folder's other files speak for a photo. None of them is opened here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from photosorter.photos.finding.edit_names import lowered, stem_of, without_edit_mark
from photosorter.photos.kinds import extension_of, is_raw

EXTENSIONS = frozenset({"xmp", "json", "aae"})
_TAKEOUT_LENGTH = 46  # it cuts a JSON file's name to this, and then adds "(1)" and ".json"
_TAKEOUT_TAIL = "supplemental-metadata"
_NUMBERED = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)


class Role(Enum):
    OWN = "own"
    OF_RAW = "raw"  # of the RAW file of the same shot, which has the same frame
    OF_ORIGINAL = "original"  # of the file that this one was edited from, whose frame is another


class Sidecar(NamedTuple):
    path: str
    size: int
    mtime_ns: int
    ctime_ns: int
    role: Role


class SidecarNames:
    """The names of one folder's sidecars, by the photos that they may belong to."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names: dict[str, str] = {}
        self._takeout: dict[tuple[str, str], str] = {}
        for name in names:
            if extension_of(name) != "json":
                self._names[lowered(name)] = name
                continue
            photo, number = _split_number(stem_of(name))
            start, dot, tail = photo.rpartition(".")
            self._takeout[start if dot and _TAKEOUT_TAIL.startswith(tail) else photo, number] = name

    def of(self, photo: str, hidden: Sequence[str]) -> dict[str, Role]:
        """The weightiest first. `hidden` are the files that `photo` stands for."""
        found: dict[str, Role] = {}
        for name in (photo, *hidden):
            role = Role.OWN if name == photo else Role.OF_ORIGINAL
            if name != photo and is_raw(name) and not without_edit_mark(stem_of(photo)):
                role = Role.OF_RAW
                if extension_of(name) == "dng":
                    found[name] = role
            for sidecar in self._beside(name):
                # NAME.xmp beside a RAW file and its JPEG is the RAW file's.
                if sidecar not in found or role is Role.OF_RAW:
                    found[sidecar] = role
        return found

    def _beside(self, photo: str) -> Iterator[str]:
        stem, extension = stem_of(photo), extension_of(photo)
        if self._names:
            names = (f"{stem}.{extension}.xmp", f"{stem}.xmp", f"{stem}.aae")
            yield from (self._names[name] for name in names if name in self._names)
        if self._takeout:
            # An edit has no JSON of its own, and its original may be in another of the archives.
            keys = _takeout_keys(stem, extension)
            keys += _takeout_keys(without_edit_mark(stem) or stem, extension)
            yield from [self._takeout[key] for key in keys if key in self._takeout][:1]


def _takeout_keys(stem: str, extension: str) -> list[tuple[str, str]]:
    """The JSON of a(1).jpg is a.jpg(1).json, unless the owner's own name had the number."""
    bare, number = _split_number(stem)
    names = [(f"{stem}.{extension}", ""), (f"{bare}.{extension}", number), (bare, number)]
    return names + [(name[:_TAKEOUT_LENGTH].rstrip("."), number) for name, number in names]


def _split_number(stem: str) -> tuple[str, str]:
    match = _NUMBERED.fullmatch(stem) if stem.endswith(")") else None
    return (match[1], match[2] or "") if match else (stem, "")
