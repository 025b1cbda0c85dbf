"""Files of one folder that are the same shot: RAW and JPEG, original and edit, still and clip."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import product

from photosorter.photos.kinds import RAWS
from photosorter.photos.read import Unreadable, read

# Google Takeout names an edit in the language of the account.
_EDITED = (
    "edited|bearbeitet|modifié|editado|ha editado|editat|modificato|bewerkt|edytowane|redigerad"
    "|redigeret|redigert|muokattu|upraveno|upravené|szerkesztett|düzenlendi|изменено|измененный"
    "|змінено|編集済み|수정됨|已修改|已編輯"
)
_TAKEOUT_EDIT = re.compile(rf"(.+)-(?:{_EDITED})( ?\(\d+\))?")
_APPLE_EDIT = re.compile(r"(img_)e(\d{4}.*)")
# Pixel phones: PXL_1.RAW-01.MP.COVER.jpg beside PXL_1.RAW-02.ORIGINAL.dng.
_PIXEL_RAW = re.compile(r"\.raw-\d\d\.(?:mp\.)?(?:cover|original)$")
# An EXIF time's minutes and seconds, which a change of time zone leaves alone.
_MOMENT = re.compile(rb":\d\d:\d\d \d\d:(\d\d:\d\d)\0")
_TAGS_WITHIN = 32_768  # bytes from the start; reading more would slow every listing


def stand_ins(names: Iterable[str], related: Callable[[str, str], bool]) -> dict[str, str]:
    """For each of a folder's photos that another one replaces, the name of that other.

    Names only suggest a pair, since cameras reuse them: `related` has the last word.
    """
    shots: dict[str, list[str]] = {}
    for name in names:
        shots.setdefault(_shot(name), []).append(name)
    suggested: list[tuple[str, str]] = []
    for shot, files in shots.items():
        if len(files) > 1:
            developed = [name for name in files if not is_raw(name)]
            suggested += product(filter(is_raw, files), developed)
        if (original := _original_of(shot)) in shots:
            suggested += product(shots[original], files)
    replaced = {name: other for name, other in suggested if related(name, other)}
    for name, other in replaced.items():
        while other in replaced:  # an edit of an edit
            other = replaced[other]
        replaced[name] = other
    return replaced


def taken_apart(path: str, other: str) -> bool:
    """Whether the times in two files' tags show them to be different shots."""
    try:
        first, second = (set(_MOMENT.findall(read(each, _TAGS_WITHIN))) for each in (path, other))
    except Unreadable:
        return False
    return bool(first and second) and first.isdisjoint(second)


def count_videos(videos: list[str], photos: Iterable[str]) -> int:
    """How many of a folder's videos are not just the moving part of one of its photos."""
    shots = set(map(_shot, photos)) if videos else set()
    return sum(not _is_clip(name, shots) for name in videos)


def _is_clip(name: str, shots: set[str]) -> bool:
    extension = name.rpartition(".")[2].lower()
    if extension == "mp":  # PXL_1.MP beside PXL_1.MP.jpg
        return name.lower() in shots
    return extension in ("mov", "mp4") and _shot(name).removesuffix("_hevc") in shots


def _shot(name: str) -> str:
    stem = (name.rpartition(".")[0] or name).lower()
    return _PIXEL_RAW.sub("", stem) if ".raw-" in stem else unicodedata.normalize("NFC", stem)


def _original_of(shot: str) -> str:
    match = _APPLE_EDIT.fullmatch(shot) or ("-" in shot and _TAKEOUT_EDIT.fullmatch(shot))
    return "".join(match.groups("")) if match else ""


def is_raw(name: str) -> bool:
    return name.rpartition(".")[2].lower() in RAWS
