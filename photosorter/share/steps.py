"""Counting an export's work as it is done."""

from collections.abc import Callable


class Steps:
    """Each call may raise `Cancelled`, through `progress`."""

    def __init__(
        self, total: int = 0, progress: Callable[[int, int], None] = lambda done, total: None
    ) -> None:
        self._total, self._progress = total, progress
        self._done = self._told = 0

    def __call__(self, count: int = 1) -> None:
        """With 0, long work only asks whether to go on."""
        self._done += count
        self.within(0, 0)

    def within(self, count: int, share: float) -> None:
        """This share of the next `count` steps is done."""
        self._told = max(self._told, self._done + int(count * min(share, 1)))
        self._progress(min(self._told, self._total), self._total)
