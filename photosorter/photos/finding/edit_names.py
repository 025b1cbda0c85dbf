"""How programs name the edit that they save beside an original. All names here are `lowered`."""

import re
import unicodedata

_WORDS = (
    # Google Takeout, in the language of the account; osxphotos and Windows' Photos too.
    "edited|bearbeitet|modifié|editado|editada|ha editado|editat|modificato|bewerkt|edytowane"
    "|redigerad|redigeret|redigert|muokattu|upraveno|upravené|szerkesztett|düzenlendi|uređeno"
    "|urejeno|redaguota|rediģēts|muudetud|diedit|đã chỉnh sửa|изменено|измененный|отредактировано"
    "|змінено|редактирано|επεξεργασμένο|ערוך|معدل|แก้ไข|編集済み|수정됨|편집됨|已修改|已编辑|已編輯|编辑"
    # Lightroom and the Google Photos app; icloudpd; and what people type.
    "|edit|bearbeiten|modifier|editar|modifica|bewerken|redigera|編集|편집|編輯"
    "|adjusted|crop|cropped|retouched|zugeschnitten|recadré|recadrée|recortada|ritagliata"
)
_NUMBER = r"(?P<number> ?\(\d+\))?"
# After the word may come a count. "~2" is Android's mark for a saved copy, and "_v1" digiKam's.
_SUFFIXED = re.compile(
    rf"(?P<stem>.+?)(?:[-_ .]+\(?(?:{_WORDS})\)?(?:[-_ ]?\d{{1,2}})?|~\d{{1,2}}|_v\d{{1,2}})"
    rf"{_NUMBER}"
)
_PREFIXED = re.compile(r"(?:edited|cropped)[-_ ]+(.+)")
_APPLE = re.compile(r"(.*img_|[a-z]{4})e(\d{4}(?:\D.*)?)")
_ORIGINAL = re.compile(r"(.+?)[-_ .]+\(?orig(?:inal)?\)?|(.*img_)o(\d{4})")
_TAKEOUT_LONGEST = 46  # a name this long may have lost the end of its "-edited"
# Pixel phones: PXL_1.RAW-01.MP.COVER.jpg beside PXL_1.RAW-02.ORIGINAL.dng, the same with PORTRAIT,
# LONG_EXPOSURE and others, and PXL_1.MP.jpg beside PXL_1.dng.
_PIXEL = re.compile(r"(?:\.[a-z_]+-\d\d)?(?:\.mp)?(?:\.cover)?(?=(?:\.original)?$)")
# One look for any of the above, since most names have none.
_ANY_MARK = re.compile(rf"{_WORDS}|~|_v\d|e\d{{4}}")


def lowered(name: str) -> str:
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name.lower())


def stem_of(name: str) -> str:
    return lowered(name.rpartition(".")[0] or name)


def shot_of(name: str) -> str:
    """The stem, without what a phone adds to tell one shot's files apart."""
    stem = stem_of(name)
    return _PIXEL.sub("", stem) if "." in stem else stem


def without_edit_mark(stem: str) -> str:
    """The original's stem, if this is an edit's. Otherwise empty."""
    if _ANY_MARK.search(stem):
        if match := _SUFFIXED.fullmatch(stem):
            return match["stem"] + (match["number"] or "")
        if match := _PREFIXED.fullmatch(stem) or _APPLE.fullmatch(stem):
            return "".join(match.groups())
    if len(stem) >= _TAKEOUT_LONGEST:
        start, _, cut = stem.rpartition("-")
        if any(word.startswith(cut) for word in _WORDS.split("|")):
            return start
    return ""


def without_original_mark(stem: str) -> str:
    """The edit's stem, if it is the original that was given another name. Otherwise empty."""
    match = ("orig" in stem or "img_o" in stem) and _ORIGINAL.fullmatch(stem)
    return "".join(match.groups("")) if match else ""
