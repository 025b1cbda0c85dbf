"""Files that another program holds for a moment, as virus scanners and indexers do with new ones.

Windows then refuses to open, rename or delete them, and so do its shared drives on any system.
"""

import errno
import os
import time
from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

# In seconds. They add up to five: a scanner needs that for a large ZIP, and an owner can bear it.
PAUSES = (0.01, 0.04, 0.15, 0.3, 0.5, 1.0, 1.0, 1.0, 1.0)


def is_held(error: OSError) -> bool:
    return error.errno == errno.EBUSY or (os.name, error.errno) == ("nt", errno.EACCES)


def patiently(change: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
    """Call it, and again for a few seconds while its file is held."""
    for pause in PAUSES:
        try:
            return change(*arguments, **keywords)
        except OSError as error:
            if not is_held(error):
                raise
        time.sleep(pause)
    return change(*arguments, **keywords)


def for_all(change: Callable[[T], object], items: Iterable[T]) -> None:
    """One that fails does not keep the rest from being done. Its error is raised at the end."""
    failure = None
    for item in items:
        try:
            change(item)
        except OSError as error:
            failure = failure or error
    if failure:
        raise failure
