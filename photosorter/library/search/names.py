"""Matching typed words against the names of files, folders and albums."""

import os
import re
import threading
import unicodedata
from collections.abc import Sequence

import numpy as np

from photosorter.library.model.sorting import Sorting
from photosorter.library.model.table import Mask, PhotoTable, Rows

# Paths handled in one call, which holds the GIL throughout.
AT_ONCE = 2000
FILLERS = frozenset(("a", "an", "and", "at", "in", "my", "of", "on", "our", "s", "the", "with"))
# Scripts that are written without spaces, where any part of a name may be a word.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff]")
_FILE_NAME = re.compile(r"(?i)_|\w\.\w{3,4}$|[a-z]\d{4}|^(img|dsc|pxl)")
_ACCENTS = re.compile("[\u0300-\u036f]")
_JOINTS = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=\d)(?=[^\d\W])|(?<=[^\d\W])(?=\d)")
_GAPS = re.compile(r"[\x01-\x2f:-@\[-`{-\xbf\u2000-\u206f\u3000-\u303f]+")


def spelt_out(text: str) -> str:
    """`BeachDay_Café2` becomes `beach day cafe 2`."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _GAPS.sub(" ", _JOINTS.sub(" ", plain)).casefold()


def only_a_name(text: str) -> bool:
    """Such as IMG_42 or 2024. The search model would see something in those too."""
    return not any(map(str.isalpha, text)) or bool(_FILE_NAME.search(text))


def patterns(text: str) -> list[re.Pattern[str]]:
    """One for each word that a name must hold. They match names that have spaces around them."""
    words = list(dict.fromkeys(spelt_out(text.replace("\0", " ")).split()))
    return [re.compile(_pattern(word)) for word in [w for w in words if w not in FILLERS] or words]


def _pattern(word: str) -> str:
    """Whole words, so that “cat” finds neither Vacation nor Catalonia. Plurals are the same."""
    if _UNSPACED.search(word):
        return re.escape(word)
    if word.isdigit():  # 42 finds IMG_0042, and 2024 finds 20240131
        return f" 0*{word}" + (" " if len(word) < 4 else "")
    forms = {word}
    if len(word) > 2:
        forms |= {f"{word}s", re.sub("y$", "ies", word), re.sub("(s|x|ch|sh)$", r"\1es", word)}
    if len(word) > 3:
        forms |= {re.sub("(?<!s)s$", "", word), re.sub("ies$", "y", word)}
        forms.add(re.sub("(s|x|ch|sh)es$", r"\1", word))
    stem = os.path.commonprefix(list(forms))  # noqa: RUF071 (letters are meant, not folders)
    endings = "|".join(re.escape(form[len(stem) :]) for form in sorted(forms))
    return f" {re.escape(stem)}(?:{endings}) "


class Names:
    def __init__(self, table: PhotoTable) -> None:
        self._table, self._lock = table, threading.Lock()
        self._roots: Sequence[str] = ()
        self._blocks: list[tuple[str, Rows]] = []
        """Some rows' names as one text, and where each row's ends."""

    def matching(self, text: str, sorting: Sorting, roots: Sequence[str]) -> Mask:
        """The rows of the photos that have each of the words in one of their names."""
        wanted, size = patterns(text), len(sorting.shown)
        found, blocks = np.full(size, bool(wanted)), self.prepare(roots)
        present = self._table.readable()[:size]
        for pattern in wanted:
            files = np.concatenate([np.zeros(0, bool), *(_search(pattern, *b) for b in blocks)])
            photos = np.zeros(size, bool)
            photos[sorting.same[files[:size] & present]] = True
            for album in sorting.albums:
                if pattern.search(f" {spelt_out(album.name)} "):
                    photos[sorting.same[sorting.members(album.id)]] = True
            found &= photos[sorting.same]
            if not found.any():
                break
        return found

    def prepare(self, roots: Sequence[str]) -> list[tuple[str, Rows]]:
        """What is above an open folder is no part of a name, nor is the only open folder's own."""
        above = [os.path.join(os.path.dirname(r) if roots[1:] else r, "") for r in roots]
        prefix = re.compile("|".join(map(re.escape, sorted(above, key=len, reverse=True))))
        with self._lock:
            paths = self._table.paths[:]
            blocks = self._blocks[:] if roots == self._roots else []
            if sum(len(ends) for _, ends in blocks) < len(paths):
                blocks = blocks[:-1]
                for start in range(AT_ONCE * len(blocks), len(paths), AT_ONCE):
                    some = paths[start : start + AT_ONCE]
                    own = (path[m.end() :] if (m := prefix.match(path)) else "" for path in some)
                    names = spelt_out("".join(f" {name} \0" for name in own))
                    ends = np.cumsum([len(name) + 1 for name in names.split("\0")[:-1]])
                    blocks.append((names, ends))
            self._roots, self._blocks = list(roots), blocks
            return blocks


def _search(pattern: re.Pattern[str], names: str, ends: Rows) -> Mask:
    found = np.zeros(len(ends), bool)
    found[np.searchsorted(ends, [match.start() for match in pattern.finditer(names)], "right")] = 1
    return found
