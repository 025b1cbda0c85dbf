"""The stretches of time that people ask for by name."""

from datetime import date, timedelta

from PySide6.QtCore import QCoreApplication, QLocale

Period = tuple[date, date]
"""Its first and last day."""

# Countries where summer is December to February.
SOUTH = "AO AR AU BO BR BW CL FJ LS MG MU MW MZ NA NC NZ PE PY RE SZ UY ZA ZM ZW"


def named_periods(today: date, locale: QLocale) -> dict[str, Period]:
    month = today.year * 12 + today.month - 1
    summer_starts = 11 if QLocale.territoryToCode(locale.territory()) in SOUTH.split() else 5
    last_summer = month - 3 - (month - 3 - summer_starts) % 12  # the latest that is over
    return {
        QCoreApplication.translate("Periods", "This month"): _months(month, 1),
        QCoreApplication.translate("Periods", "Last month"): _months(month - 1, 1),
        QCoreApplication.translate("Periods", "Last 30 days"): (today - timedelta(29), today),
        QCoreApplication.translate("Periods", "Last summer"): _months(last_summer, 3),
        QCoreApplication.translate("Periods", "This year"): whole_year(today.year),
        QCoreApplication.translate("Periods", "Last year"): whole_year(today.year - 1),
    }


def whole_year(year: int) -> Period:
    return date(year, 1, 1), date(year, 12, 31)


def _months(first: int, count: int) -> Period:
    """Months are counted from January of the year 0."""
    start, after = (date(each // 12, each % 12 + 1, 1) for each in (first, first + count))
    return start, after - timedelta(1)
