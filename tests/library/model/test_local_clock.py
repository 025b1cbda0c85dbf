import time
from datetime import datetime

import numpy as np
import pytest

from photosorter.library.core import Library
from photosorter.library.model.local_clock import as_datetime, local_clock
from tests.library.owner import save, set_time


@pytest.fixture(autouse=True)
def in_central_europe(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("this system cannot change the time zone of a running program")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


def test_a_file_is_dated_by_the_clock_of_its_own_season(tmp_path):
    moments = [datetime(2023, 1, 31, 23, 30), datetime(2023, 7, 1, 0, 30)]
    paths = [save(tmp_path / "photos" / f"{seed}.jpg", seed=seed) for seed in range(2)]
    for path, moment in zip(paths, moments, strict=True):
        set_time(path, moment.timestamp())
    with Library(tmp_path / "photos", features="pixels") as library:
        library.scan()
        rows = np.array([library.row(path) for path in paths])
        assert list(map(as_datetime, library.table.dates(rows))) == moments
        assert library.table.approximate(rows).all()


def test_every_moment_of_a_year_agrees_with_the_system():
    moments = np.random.default_rng(0).integers(1_672_531_200, 1_704_067_200, 5000).astype(float)
    assert list(map(as_datetime, local_clock(moments))) == list(
        map(datetime.fromtimestamp, moments)
    )
