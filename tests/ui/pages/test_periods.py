from datetime import date

import pytest
from PySide6.QtCore import QLocale

from photosorter.ui.pages.periods import named_periods


@pytest.mark.parametrize(
    ("today", "locale", "name", "since", "until"),
    [
        ("2027-01-02", "en_GB", "Last summer", "2026-06-01", "2026-08-31"),
        ("2026-08-31", "en_GB", "Last summer", "2025-06-01", "2025-08-31"),
        ("2026-09-01", "de_DE", "Last summer", "2026-06-01", "2026-08-31"),
        ("2024-03-01", "en_AU", "Last summer", "2023-12-01", "2024-02-29"),
        ("2027-01-02", "pt_BR", "Last summer", "2025-12-01", "2026-02-28"),
        ("2027-01-02", "C", "Last month", "2026-12-01", "2026-12-31"),
        ("2026-12-31", "C", "This month", "2026-12-01", "2026-12-31"),
        ("2027-01-02", "C", "Last 30 days", "2026-12-04", "2027-01-02"),
        ("2027-01-02", "C", "Last year", "2026-01-01", "2026-12-31"),
    ],
)
def test_a_period_goes_by_the_day_and_the_hemisphere(today, locale, name, since, until):
    period = named_periods(date.fromisoformat(today), QLocale(locale))[name]
    assert [day.isoformat() for day in period] == [since, until]
