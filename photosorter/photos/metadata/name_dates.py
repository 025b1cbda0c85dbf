"""Dates in file names, as phones, chats, screenshots and people write them, in any language."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache

from photosorter.photos.metadata.times import NO_TIME, clock_time, unix_time

_YEAR = r"(?P<year>(?:19|20)\d\d)"
# 10.20.30 or 102030, perhaps after a word such as "at", and with AM or PM on either side.
_TIME = (
    r"(?:(?P<between>\D{0,12}?)(?P<hour>\d\d?(?=\D)|\d\d)(?P<mark>[-_.:h ]?)(?P<minute>\d\d)"
    r"(?:(?P=mark)|m)(?P<second>\d\d)(?P<fraction>\d{3})?(?!\d)(?P<after> ?[ap]\.? ?m\b)?|(?!\d))"
)
_YEAR_FIRST = re.compile(
    rf"(?<!\d){_YEAR}(?:(?P<packed>\d{{4}})|(?P<gap>[-_. ])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)"
    rf"| ?[年년] ?(?P<month2>\d\d?) ?[月월] ?(?P<day2>\d\d?)){_TIME}"
)
_YEAR_LAST = re.compile(rf"(?<!\d)(?P<a>\d\d?)(?P<gap>[-_. ])(?P<b>\d\d?)(?P=gap){_YEAR}{_TIME}")
# Facebook's FB_IMG_1563099630000, WeChat's mmexport1563099630000, and the bare number.
_UNIX = re.compile(r"(?:[a-z_]+[-_]?)?(1[2-9]\d{8})(\d{3})?(?:\D.{0,8})?")
_RANDOM = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}|(?=\d*[a-f]+\d+[a-f])[0-9a-f]{16,}")
_ANY_YEAR = re.compile(rf"(?<!\d){_YEAR}(?!\d)")
_AFTERNOON = re.compile(r"\bp\.? ?m\b|下午|午後|오후")
_MORNING = re.compile(r"\ba\.? ?m\b|上午|午前|오전")
_COUNTED = re.compile(r"_?(?:img|dsc|pict|sam|dji|gopr|mg|cimg|imgp)[a-z_]?[-_ ]?e?\d{4}")
# More than can be read for certain: a year, any three short numbers, six to eight digits that may
# be a day, a Unix time, and a number with an East Asian, Vietnamese or Thai mark for a month.
_TELLING = re.compile(
    r"(?<!\d)(?:19|20)\d\d(?!\d)|(?:19|20)\d\d\D?[01]\d\D?[0-3]\d|\d\d?[-_. ]\d\d?[-_. ]\d\d?"
    r"|(?<!\d)(?:[0-3]\d[0-3]\d(?:19|20)?\d\d|\d\d[01]\d[0-3]\d|(?:19|20)\d\d[01]\d)(?!\d)|1\d{9}"
    r"|[\d\u3007一二三四五六七八九十] ?[年月년월]|thang ?\d|\d ?เ?[ก-ฮ]\.[ก-ฮ]"
)
_WORDS = re.compile(r"\d+|[^\d\s_.,;()\[\]~+'’-]+")  # noqa: RUF001
_FILLERS = frozenset({"st", "nd", "rd", "th", "er", "of", "de", "del", "d", "o"})


def date_in(name: str) -> datetime | None:
    """The time that a name gives beyond doubt. 01-02-2019 gives none: it may be in either month."""
    name = _plain(name)
    if not ("20" in name or "19" in name or len(name) >= 10) or _RANDOM.search(name):
        return None
    if unix := _UNIX.fullmatch(name):
        return unix_time(int(unix[1]) + int(unix[2] or 0) / 1000)
    return next(filter(None, _readings(name)), None)


def tells_date(name: str) -> bool:
    """Whether a reader might learn from a name when the photo was taken. Doubt counts as yes."""
    name = _plain(name)
    if _COUNTED.fullmatch(name):
        return False
    if _TELLING.search(name):
        return True
    words = _words(name)
    beside_a_number = (
        word
        for at, word in enumerate(words)
        if not word.isdecimal() and any(map(str.isdecimal, words[max(0, at - 1) : at + 2]))
    )
    return any(word in _months() for word in beside_a_number)


def _readings(name: str) -> Iterator[datetime | None]:
    for match in _YEAR_FIRST.finditer(name):
        month, day = match["month"] or match["month2"], match["day"] or match["day2"]
        if packed := match["packed"]:
            month, day = packed[:2], packed[2:]
        time = _at(match, int(month), int(day))
        if time and match["hour"] and name.startswith("pxl_"):  # Pixel phones name by UTC
            time = unix_time(time.replace(tzinfo=UTC).timestamp())
        yield time
    for match in _YEAR_LAST.finditer(name):
        first, second = int(match["a"]), int(match["b"])
        if first > 12 or first == second or (match["gap"] == "." and second <= 12):
            yield _at(match, second, first)  # those who write dots put the day first
        elif second > 12:
            yield _at(match, first, second)
    if _ANY_YEAR.search(name):
        yield from _spelled_out(_words(name))


def _at(match: re.Match[str], month: int, day: int) -> datetime | None:
    year = int(match["year"])
    if match["hour"] and "wa" not in match["between"]:  # WhatsApp's counter is no time
        hour, minute, second = (int(match[each]) for each in ("hour", "minute", "second"))
        around = f"{match['between']} {match['after'] or ''}"
        if _AFTERNOON.search(around) or _MORNING.search(around):
            hour = hour % 12 + 12 * bool(_AFTERNOON.search(around))
        fraction = 1000 * int(match["fraction"] or 0)
        time = clock_time(year, month, day, hour, minute, second, fraction)
        if time or not match["between"]:  # digits that run on, and are no time, are no date
            return time
    return clock_time(year, month, day, NO_TIME, 0, 0)


def _spelled_out(words: list[str]) -> Iterator[datetime | None]:
    for a, b, c in zip(words, words[1:], words[2:], strict=False):
        for day, month, year in ((a, b, c), (b, a, c), (c, b, a)):
            if _ANY_YEAR.fullmatch(year) and day.isdecimal() and len(day) <= 2:
                meanings = () if month.isdecimal() else _months().get(month, ())
                if len(meanings) == 1:  # "listopad" is October in Zagreb and November in Prague
                    yield clock_time(int(year), min(meanings), int(day), NO_TIME, 0, 0)


def _words(name: str) -> list[str]:
    """Without the likes of "th" and "of", or the "in" that Hebrew joins to a month."""
    return [word.removeprefix("ב") for word in _WORDS.findall(name) if word not in _FILLERS]


def _plain(text: str) -> str:
    """In lower case, without accents, and with the digits of any script as 0 to 9."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().replace("\u0131", "i"))
    kept = (str(unicodedata.decimal(c, c)) for c in letters if unicodedata.category(c) != "Mn")
    return unicodedata.normalize("NFC", "".join(kept))


@cache
def _months() -> dict[str, set[int]]:
    """The names of the months, whole and short, in every country's official languages.

    Loading them takes a quarter of a second, so only names that may hold one ask for them.
    """
    from babel import localedata
    from babel.core import get_global
    from babel.languages import get_official_languages

    languages = {
        language
        for country in get_global("territory_languages")
        for language in get_official_languages(country, de_facto=True)
    }
    # Egypt and the Levant name the months differently, and Serbian has two alphabets.
    locales = languages | {each.partition("_")[0] for each in languages} | {"ar_SY", "ar_DZ"}
    found: dict[str, set[int]] = {}
    for locale in filter(localedata.exists, locales):
        for widths in localedata.load(locale, merge_inherited=False).get("months", {}).values():
            for width in ("wide", "abbreviated"):
                for month, name in widths.get(width, {}).items():
                    words = _words(_plain(name))
                    # Of several words, each tells that it is a date, and none which month.
                    for word in words:
                        if len(word) > 2 and not word.isdecimal():
                            found.setdefault(word, set()).update({month} if len(words) == 1 else ())
    return found
