"""Times as tags and sidecars write them, to the local clock."""

import re
from datetime import date, datetime, timedelta

# EXIF's "2019:07:14 10:20:30" and ISO 8601, with what firmware makes of them: other separators or
# none, blanks for zeros, and no seconds or no time. A time zone is left out: the clock is local.
_WRITTEN = re.compile(
    r"\s*(\d{4})(?=\d{4}|\D+\d+\D+\d)[-:/.]? ?(\d\d?)[-:/.]? ?(\d\d?)"
    r"(?:[ T:_]+(\d\d?)[-:.]? ?(\d\d?)"
    r"(?:[-:.]? ?(\d\d?)(?:[.,](\d+))?)?|(?!\d))",
    re.ASCII,
)
_ZONE = re.compile(r"(?<=:\d\d)[-+]\d\d:?\d\d$")
NO_TIME = 12  # the hour given to a bare day: no time zone moves it to another
_FIRST_PHOTO = 1826
# What a clock shows that was never set: the zeros of Unix and QuickTime, in any time zone.
_UNSET_DAYS = {date(1969, 12, 31), date(1970, 1, 1), date(1904, 1, 1)}
_ANDROID_PLACEHOLDER = datetime(2002, 12, 8, 12)


def written_time(text: object, fraction: object = None) -> datetime | None:
    """`fraction` is EXIF's separate tag for the digits after the second."""
    if isinstance(text, bytes):
        text = text.decode("latin-1")
    if not (isinstance(text, str) and (match := _WRITTEN.match(_ZONE.sub("", text)))):
        return None
    year, month, day, hour, minute, second = (int(each or 0) for each in match.groups()[:6])
    digits = re.match(r"[0-9]{1,6}", match[7] or str(fraction))
    microsecond = int(digits[0].ljust(6, "0")) if digits else 0
    return clock_time(year, month, day, hour if match[4] else NO_TIME, minute, second, microsecond)


def clock_time(
    year: int, month: int, day: int, hour: int, minute: int, second: int, microsecond: int = 0
) -> datetime | None:
    """None unless a photo can have been taken then."""
    try:  # some phones call the hour after midnight 24, and a leap second is the 60th
        time = datetime(year, month, day, 0 if hour == 24 else hour, minute, min(second, 59))
    except ValueError:
        return None
    if time.date() in _UNSET_DAYS or time == _ANDROID_PLACEHOLDER or second > 60:
        return None
    plausible = year >= _FIRST_PHOTO and time < datetime.now() + timedelta(days=366)
    return time.replace(microsecond=microsecond) if plausible else None


def unix_time(seconds: float) -> datetime | None:
    """In this computer's time zone, since the photo's own is not known."""
    try:
        time = datetime(1970, 1, 1) + timedelta(seconds=seconds)
        if seconds > 86_400:  # Windows converts nothing earlier
            time = datetime.fromtimestamp(seconds)
    except (OverflowError, OSError, ValueError):
        return None
    return clock_time(*time.timetuple()[:6], time.microsecond)
