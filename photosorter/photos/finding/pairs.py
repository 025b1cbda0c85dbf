"""Files of one folder that are the same shot: RAW and JPEG, original and edit, still and clip."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import chain, filterfalse, permutations, product

from photosorter.photos.finding import headers
from photosorter.photos.finding.edit_names import (
    lowered,
    shot_of,
    stem_of,
    without_edit_mark,
    without_original_mark,
)
from photosorter.photos.kinds import LISTED, extension_of, is_raw, is_video

# A RAW and a JPEG written this close together are a pair, and neither needs opening.
_TOGETHER_NS = 4 * 10**9
# A long exposure, or a slow card, puts the two files' times this many seconds apart at most.
_DRIFT = 120
_SMALL_COPY = re.compile(r"small|medium|large|thumb|preview|web|resize|scaled|mail|\d{3,}(px|x\d)")
_SAME_SHAPE = 0.01
_LONGEST_CLIP = 6  # seconds. A Live Photo's is about three


class _Hint(Enum):
    """What two names suggest, the surest first."""

    EDIT = auto()  # the second is named as an edit of the first
    RAW = auto()  # the first is the second's RAW file
    CLIP = auto()  # the first is a video with the name of the second, a still
    ALIKE = auto()  # the second has the first's name with anything added, or another extension


class Shots:
    """Which of one folder's photos stand for others.

    Names only suggest a pair, since cameras reuse them: the files have the last word. `written`
    gives a file's modification time in nanoseconds, or None for one that must not be opened.
    """

    def __init__(
        self, folder: str, names: Iterable[str], written: Callable[[str], int | None]
    ) -> None:
        self._folder, self._written = folder, written
        self._hints: dict[str, dict[str, _Hint]] = {}
        stills: list[str] = []
        videos: list[str] = []
        for name in names:
            (videos if is_video(name) else stills).append(name)
        edits = (each for each in _hints(videos) if each[0] is _Hint.EDIT)
        for hint, name, other in chain(_hints(stills), edits, _clips(videos, stills)):
            if name not in self._hints.get(other, ()) or hint is _Hint.ALIKE:
                self._hints.setdefault(name, {}).setdefault(other, hint)

    @classmethod
    def of_folder(cls, folder: str) -> "Shots":
        """For asking about a few files, without a listing."""
        names = [name for name in os.listdir(folder) if extension_of(name) in LISTED]

        def written(name: str) -> int | None:
            path = os.path.join(folder, name)
            return os.stat(path).st_mtime_ns if os.path.isfile(path) else None

        return cls(folder, sorted(name for name in names if name[0] != "."), written)

    def stand_ins(
        self, each: Callable[[Callable[[str], str], list[str]], Iterable[str]] = map
    ) -> Iterator[tuple[str, str]]:
        """Each photo that another may replace, with its `shown_for`. `each` is as `map`."""
        names = list(self._hints)
        return zip(names, each(self.shown_for, names), strict=True)

    def hidden_by(self, name: str) -> list[str]:
        """The photos that this one stands for. Only files with related names are opened."""
        related = [name]
        for each in related:
            related += [other for other in self._hinted_at.get(each, ()) if other not in related]
        return [each for each in related[1:] if self.shown_for(each) == name]

    @cached_property
    def _hinted_at(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name, others in self._hints.items():
            for other in others:
                found.setdefault(other, []).append(name)
        return found

    def shown_for(self, name: str) -> str:
        steps = [name]
        while True:  # an edit may have an edit
            hints = sorted(self._hints.get(name, {}).items(), key=lambda each: each[1].value)
            name = next((other for other, hint in hints if self._holds(hint, name, other)), "")
            if not name:
                return steps[-1]
            if name in steps:
                return min(steps[steps.index(name) :])
            steps.append(name)

    def _holds(self, hint: _Hint, name: str, other: str) -> bool:
        first, second = self._written(name), self._written(other)
        if hint is _Hint.CLIP and first is not None:
            path = os.path.join(self._folder, name)
            return (headers.movie_length(path) or 0) <= _LONGEST_CLIP
        if first is None or second is None:
            return hint is not _Hint.ALIKE
        if hint is _Hint.RAW and abs(first - second) <= _TOGETHER_NS:
            return True
        paths = os.path.join(self._folder, name), os.path.join(self._folder, other)
        if hint is not _Hint.ALIKE:
            return headers.share_a_time(*paths) or not taken_apart(*paths)
        named_small = bool(_SMALL_COPY.search(stem_of(other).removeprefix(stem_of(name))))
        if named_small if is_raw(name) else not _is_cut_from(*paths, named_small):
            return False
        time, its_time = map(headers.capture_time, paths)
        return bool(time and its_time and abs((time - its_time).total_seconds()) < 1)


def _hints(names: Iterable[str]) -> Iterator[tuple[_Hint, str, str]]:
    """A hint, the file that would be hidden, and the one that would stand for it."""
    shots: dict[str, list[str]] = {}
    for name in names:
        shots.setdefault(shot_of(name), []).append(name)
    starts: list[str] = []  # the earlier shots that this one's name starts with
    for shot in sorted(shots):
        files = shots[shot]
        for name, other in permutations(files, 2) if len(files) > 1 else ():
            if not is_raw(other):
                yield _Hint.RAW if is_raw(name) else _Hint.ALIKE, name, other
        while starts and not shot.startswith(starts[-1]):
            starts.pop()
        if original := without_edit_mark(shot):
            originals = shots.get(shot_of(f"{original}."), [])
            yield from ((_Hint.EDIT, *pair) for pair in product(originals, files))
        elif edit := without_original_mark(shot):
            edits = [name for name in shots.get(edit, ()) if not is_raw(name)]
            for name, other in product(files, edits):
                yield _Hint.RAW if is_raw(name) else _Hint.EDIT, name, other
        else:
            for start in starts:
                if not (shot[len(start)].isdigit() and start[-1].isdigit()):  # 1 and 12
                    pairs = product(shots[start], filterfalse(is_raw, files))
                    yield from ((_Hint.ALIKE, *pair) for pair in pairs)
        starts.append(shot)


def taken_apart(path: str, other: str) -> bool:
    """Whether the times in two files' tags show them to be different shots."""
    first, second = map(headers.capture_time, (path, other))
    if not (first and second):
        return False
    apart = abs((first - second).total_seconds())
    # One of the two may have been moved to another time zone, or had its year put right.
    if apart <= 27 * 3600:
        return apart > _DRIFT and 5 < apart % 900 < 895
    return round(apart) % 3600 != 0


def _is_cut_from(path: str, other: str, named_small: bool) -> bool:
    """Whether the other's size is that of a crop, and not of a twin or a small copy."""
    whole, part = headers.sides(path), headers.sides(other)
    if not (whole and part) or part[0] * part[1] >= whole[0] * whole[1]:
        return False
    if abs(part[0] - part[1] * whole[0] / whole[1]) > 1 + _SAME_SHAPE * part[0]:
        return True
    return 2 * part[1] > whole[1] and not named_small


def _clips(videos: list[str], stills: list[str]) -> Iterator[tuple[_Hint, str, str]]:
    stems = {stem_of(name): name for name in stills} if videos else {}
    for name in videos:
        extension = extension_of(name)
        # PXL_1.MP lies beside PXL_1.MP.jpg.
        stem = lowered(name) if extension == "mp" else stem_of(name).removesuffix("_hevc")
        if extension in ("mov", "mp4", "mp") and stem in stems:
            yield _Hint.CLIP, name, stems[stem]
