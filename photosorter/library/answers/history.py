"""The steps that the owner has taken, to undo and redo."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from photosorter.message import Message

T = TypeVar("T")


@dataclass(frozen=True)
class Step:
    description: Message
    """What the owner did, worded as a command: "Put 3 photos in Cats"."""
    undo: Callable[[], object]
    redo: Callable[[], object]


class History:
    def __init__(self) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []

    def undo(self) -> Message | None:
        """Returns the description of what was undone, if anything was."""
        if not self.done:
            return None
        self.done[-1].undo()
        self.undone.append(self.done.pop())
        return self.undone[-1].description

    def redo(self) -> Message | None:
        if not self.undone:
            return None
        self.undone[-1].redo()
        self.done.append(self.undone.pop())
        return self.done[-1].description

    @contextmanager
    def one_step(self, description: Message) -> Iterator[None]:
        """The changes inside are undone together, and at once if one of them fails."""
        first, undone = len(self.done), self.undone.copy()
        try:
            yield
        except Exception:
            while len(self.done) > first:
                self.done.pop().undo()
            self.undone = undone
            raise
        if steps := self.done[first:]:
            self.done[first:] = [
                Step(
                    description,
                    lambda: [step.undo() for step in reversed(steps)],
                    lambda: [step.redo() for step in steps],
                )
            ]

    def _record(
        self, description: Message, save: Callable[[T], object], before: T, after: T
    ) -> None:
        self.done.append(Step(description, partial(save, before), partial(save, after)))
        self.undone.clear()
