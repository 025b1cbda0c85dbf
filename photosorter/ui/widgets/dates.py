"""Dates in the owner's own words and order, and a field to type one in."""

import calendar
import re
from datetime import date, time

from PySide6.QtCore import QCoreApplication, QDate, QLocale, Qt, QTime
from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QDateEdit

from photosorter.library.model.local_clock import as_datetime
from photosorter.library.model.table import PhotoTable


def month(year: int, number: int) -> str:
    text = QCoreApplication.translate("Dates", "{month} {year}")
    return text.format(month=QLocale().standaloneMonthName(number), year=year)


def day(when: date) -> str:
    return QLocale().toString(QDate(when.year, when.month, when.day), _day_form())


def _day_form() -> str:
    """The locale's long form, less its day of the week, and with the month's short name."""
    return re.sub(r"\W*dddd\W*", " ", QLocale().dateFormat()).strip().replace("MMMM", "MMM")


def span(since: date, until: date) -> str:
    """As whole years or months, where it is made of those."""
    first, last = day(since), day(until)
    if since.day == 1 and until.day == calendar.monthrange(until.year, until.month)[1]:
        first, last = month(since.year, since.month), month(until.year, until.month)
        if (since.month, until.month) == (1, 12):
            first, last = str(since.year), str(until.year)
        elif since.year == until.year and first != last:
            first = QLocale().standaloneMonthName(since.month)
    text = QCoreApplication.translate("Dates", "{since} to {until}")
    return first if first == last else text.format(since=first, until=last)


def taken(table: PhotoTable, row: int) -> str:
    when = as_datetime(float(table.dates([row])[0]))
    if table.approximate([row])[0]:
        text = QCoreApplication.translate("Dates", "About {day} (the file's date)")
        return text.format(day=day(when))
    if when.time() in (time(0), time(12)):  # a name or a tag gave only the day
        return day(when)
    form = re.sub(r"[:.]ss", "", QLocale().timeFormat(QLocale.FormatType.ShortFormat))
    return f"{day(when)}, {QLocale().toString(QTime(when.hour, when.minute), form)}"


def date_field(name: str, value: date) -> QDateEdit:
    made = QDateEdit(QDate(value.year, value.month, value.day))
    made.setCalendarPopup(True)
    made.setDisplayFormat(_day_form())
    for weekday in Qt.DayOfWeek:  # Qt's red for weekends cannot be read on a dark ground
        made.calendarWidget().setWeekdayTextFormat(weekday, QTextCharFormat())
    made.setAccessibleName(name)
    return made


def date_in(field: QDateEdit) -> date:
    typed = field.date()
    return date(typed.year(), typed.month(), typed.day())
