"""File names that are legal, visible and distinct on Windows, macOS and Linux alike."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence

from pathvalidate import FileNameSanitizer

from photosorter.photos.metadata import name_dates
from photosorter.share.options import Item, Options

# In bytes. An album and a photo of this length leave 80 of Windows' 260 for the destination.
_SANITIZER = FileNameSanitizer(
    max_len=80, fs_encoding="utf-8", platform="universal", additional_reserved_names=["CONIN$"]
)
# Controls, direction overrides, and the surrogates that stand for bytes that are not UTF-8.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# What cameras write, and too long to be a device's name. Not checking these halves a plan's time.
_PLAIN = re.compile(r"[A-Za-z0-9_-]{5,80}")
_NUMBERED = re.compile(r"Photo (\d{1,9})\.")


def printable(text: str) -> str:
    """Text that can be written as UTF-8 and XML."""
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("_", text))


def legal(text: str, fallback: str) -> str:
    """A name, without its extension, as near to `text` as every system allows."""
    if _PLAIN.fullmatch(text):
        return text
    # A leading dot hides a file, and Windows takes "nul .x" for the device.
    tidy = re.sub(r"\s+\.", ".", " ".join(printable(text).split())).strip(". ")
    return str(_SANITIZER.sanitize(tidy, "_")).strip(". ") or fallback


def gets_number(item: Item, options: Options) -> bool:
    """Whether a copy's name is neutral: on request, or because its own would tell the date."""
    return options.numbered or (not options.dated and name_dates.tells_date(_stem(item)))


def tells_date(copy: str) -> bool:
    """Whether a copy's name does, apart from the numbers that were added to it here."""
    stem = re.sub(r" \(\d+\)$", "", os.path.splitext(copy)[0])
    return not re.fullmatch(r"Photo \d{4,5}", stem) and name_dates.tells_date(stem)


def suffix_of(item: Item, options: Options) -> str:
    suffix = os.path.splitext(item.source)[1].lower()
    if options.originals and re.fullmatch(r"\.[a-z0-9]{1,8}", suffix):
        return suffix
    return ".mp4" if item.duration else ".jpg"


def _stem(item: Item) -> str:
    return legal(os.path.splitext(os.path.basename(item.source))[0], "Photo")


def clash_key(name: str) -> str:
    """Equal for names that some system takes for the same."""
    # Upper case first, since that is how Windows compares: it takes a dotless i for an i.
    return unicodedata.normalize("NFC", name.upper().casefold())


class Names:
    """Hands out the names of one folder, none of which clashes with another or with `taken`."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken: set[str] = set()
        self._tried: dict[str, int] = {}
        self._number = 0
        for name in taken:
            self._take(name)

    def claim(self, stem: str, suffix: str = "") -> str:
        """A legal `stem` with its suffix, and "(2)" or more between them where that is taken."""
        name = stem + suffix
        first = clash_key(name)
        while clash_key(name) in self._taken:
            self._tried[first] = count = self._tried.get(first, 1) + 1
            name = f"{stem} ({count}){suffix}"
        self._take(name)
        return name

    def for_copy(self, item: Item, options: Options) -> str:
        if gets_number(item, options):
            return self.claim(f"Photo {self._number + 1:04}", suffix_of(item, options))
        return self.claim(_stem(item), suffix_of(item, options))

    def _take(self, name: str) -> None:
        self._taken.add(clash_key(name))
        if numbered := _NUMBERED.match(name):
            self._number = max(self._number, int(numbered[1]))


def copy_names(items: Sequence[Item], options: Options, taken: Iterable[str] = ()) -> list[str]:
    """A name for each item's copy, in a folder that already holds `taken`."""
    names = Names(taken)
    return [names.for_copy(item, options) for item in items]
