"""A pytest plugin that says what to install, before anything trips over a missing library."""

import pytest

from photosorter.errors import PhotoSorterError
from photosorter.ui.shell.preflight import check_libraries


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests():
    try:
        check_libraries(x11=False)
    except PhotoSorterError as error:
        raise pytest.UsageError(str(error)) from error
