"""Dates are kept as a wall clock showed them: seconds since 1970, as if that clock were UTC."""

import time
from datetime import date, datetime, timedelta

import numpy as np
from numpy.typing import NDArray

DAY = 86_400
_EPOCH = datetime(1970, 1, 1)


def as_datetime(seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=seconds)


def as_seconds(moment: datetime) -> float:
    """Whole ones, since a copy or an edit often loses the fraction."""
    return (moment.replace(microsecond=0) - _EPOCH).total_seconds()


def start_of(day: date) -> int:
    return (day - _EPOCH.date()).days * DAY


def local_clock(utc: NDArray[np.float64]) -> NDArray[np.float64]:
    """What this computer's clock showed at each moment, with the daylight saving of that time."""
    # The system is asked once for each day, and for each moment only on days when clocks changed.
    days, day_of = np.unique(utc // DAY * DAY, return_inverse=True)
    offsets, at_end = _offsets(days)[day_of], _offsets(days + DAY)[day_of]
    changing = offsets != at_end
    offsets[changing] = _offsets(utc[changing])
    return np.asarray(utc + offsets)


def _offsets(utc: NDArray[np.float64]) -> NDArray[np.int64]:
    known = np.maximum(utc, DAY).tolist()  # Windows refuses times before 1970
    return np.array([time.localtime(each).tm_gmtoff for each in known], np.int64)
