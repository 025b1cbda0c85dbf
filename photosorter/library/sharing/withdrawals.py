"""Which photos' earlier copies an export removes. One that is merely not here is not among them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from photosorter.library.choice import Choice, belonging
from photosorter.library.core import Library
from photosorter.library.model.sorting import Sorting
from photosorter.library.sharing.policy import REASONS, Hold, holds_by_album
from photosorter.message import Message
from photosorter.store.records import Known


class Withdrawals:
    def __init__(self, library: Library, sorting: Sorting, known: Sequence[Known]) -> None:
        table, size = library.table, len(sorting.shown)
        # A photo's first row, which is asked about below, may be that of a file that has changed.
        self._sorting, self._holds = sorting, holds_by_album(library, sorting, videos=True)
        self._videos = table.durations(np.arange(size)) > 0
        self._holds[sorting.same[sorting.shown]] = self._holds[sorting.shown]
        self._judged_here = (table.shown_as()[:size] >= 0) & sorting.judged
        stand_ins = library.scanner.survey.stand_ins
        self._replaced = [each.photo for each in known if each.path in stand_ins]
        self._answered: dict[int, set[int]] = defaultdict(set)  # the photos of each album
        pairs = []
        for each in known:
            for album in table.marks_of(each.digest).yes:
                self._answered[album].add(each.photo)
            if (row := table.row_of(each.digest)) is not None and row < size:
                pairs.append((each.photo, row))
        self._photos, self._rows = np.array(pairs, np.intp).reshape(-1, 2).T

    def of(self, album: int, choice: Choice) -> dict[int, Message]:
        """By the photos' ids, each with the reason."""
        sorting, column = self._sorting, self._sorting.column(album)
        decided = sorting.settled[:, column] | (self._judged_here & self.has_evidence(album))
        left_out = [row for which, row in choice.left_out if which == album]
        causes = {
            REASONS[Hold.PRIVATE_LOOKING]: self._holds[:, column] == Hold.PRIVATE_LOOKING,
            REASONS[Hold.UNCROPPED]: self._holds[:, column] == Hold.UNCROPPED,
            REASONS[Hold.VIDEO]: self._videos & (not choice.videos),
            Message.tr("may show a person"): sorting.people & choice.without_people,
            Message.tr("left out this time"): np.isin(sorting.same, sorting.same[left_out]),
            Message.tr("no longer in the album"): decided & ~belonging(sorting, album, choice),
        }
        found = dict.fromkeys(self._replaced, Message.tr("another file now stands for the photo"))
        for reason, applies in causes.items():
            found |= dict.fromkeys(self._photos[applies[self._rows]].tolist(), reason)
        return found

    def has_evidence(self, album: int) -> bool:
        """Whether its guesses can be trusted to take a photo out of it.

        Not if most of its examples can no longer teach, as after a restore without their files,
        not if it has neither examples nor members, and not while it waits for the search model.
        """
        if self._sorting.waiting(album).any():
            return False
        if not (answered := self._answered[album]):
            return bool(self._sorting.members(album).any())
        teaching = answered.intersection(self._photos[self._sorting.judged[self._rows]].tolist())
        return 2 * len(teaching) > len(answered)
