"""Whether a photo may leave, and if not, why. Exports, previews and drags all ask here.

Marks are read from the catalogue at each call. The table and a `Sorting` may be seconds behind a
mark that a command or another window has saved.
"""

from enum import IntEnum
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from photosorter.learn.albums.answers import Verdict
from photosorter.library.core import Library
from photosorter.library.model.sorting import Sorting
from photosorter.library.model.table import Mask, Rows
from photosorter.message import Message
from photosorter.store.records import Known


class Hold(IntEnum):
    """What keeps a photo from leaving. Where several apply, the last of these is given."""

    NONE = 0
    PRIVATE_LOOKING = 1
    UNCROPPED = 2
    TWIN = 3
    VIDEO = 4  # its sound, and the frames that nobody looked at, may be private
    UNREAD = 5  # it may yet turn out to be a photo that is never shared
    NEVER_SHARE = 6


Holds = NDArray[np.int8]
HELD_BACK = (Hold.PRIVATE_LOOKING, Hold.UNCROPPED, Hold.TWIN)
"""These wait for the owner's word."""
REASONS = {
    Hold.PRIVATE_LOOKING: Message.tr("looks like a screenshot or a document"),
    Hold.UNCROPPED: Message.tr("cropped in another program, in a way that cannot be applied"),
    Hold.TWIN: Message.tr("looks like a photo that you never share"),
    Hold.VIDEO: Message.tr("videos are not included"),
    Hold.UNREAD: Message.tr("not yet analysed"),
    Hold.NEVER_SHARE: Message.tr("marked never to share"),
}


def holds(library: Library, rows: Rows, *, videos: bool = False) -> Holds:
    """For each of the rows, what keeps it from leaving in any way. `videos` may, if asked for."""
    table, found = library.table, np.zeros(len(rows), np.int8)
    marked = (table.row_of(each.digest) for each in library.catalogue.privacy.private())
    if (uncropped := table.shows_too_much(rows)).any():
        released = library.catalogue.privacy.released()
        uncropped[uncropped] = [table.digests[row] not in released for row in rows[uncropped]]
        found[uncropped] = Hold.UNCROPPED
    read = table.sizes(rows)[:, 0] > 0  # the others would have to be decoded to be compared
    found[np.flatnonzero(read)[library.twins.held(rows[read])]] = Hold.TWIN
    if not videos:
        found[table.durations(rows) > 0] = Hold.VIDEO
    found[~read] = Hold.UNREAD
    found[np.isin(table.same(rows), [row for row in marked if row is not None])] = Hold.NEVER_SHARE
    return found


def holds_by_album(library: Library, sorting: Sorting, *, videos: bool = False) -> Holds:
    """(rows, albums): what keeps each row that is, or may be, in an album out of its export."""
    readable = library.table.readable()[: len(sorting.shown)]
    rows = np.flatnonzero(readable & (sorting.verdicts != Verdict.OUT).any(axis=1))
    anywhere = np.zeros(len(readable), np.int8)
    anywhere[rows] = holds(library, rows, videos=videos)
    anywhere[~sorting.judged & (anywhere != Hold.NEVER_SHARE)] = Hold.UNREAD
    found = np.repeat(anywhere[:, None], len(sorting.albums), axis=1)
    for column, album in enumerate(sorting.albums):
        unvouched = sorting.documents & ~_vouched_for(sorting, album.id)
        found[unvouched & (anywhere == Hold.NONE), column] = Hold.PRIVATE_LOOKING
    return found


def holds_alone(library: Library, sorting: Sorting, rows: Rows) -> Holds:
    """For rows that leave without an album, as in a drag. Any album may vouch for a screenshot."""
    found, unvouched = holds(library, rows), sorting.documents.copy()
    for album in sorting.albums:
        unvouched &= ~_vouched_for(sorting, album.id)
    found[np.isin(rows, np.flatnonzero(unvouched)) & (found == Hold.NONE)] = Hold.PRIVATE_LOOKING
    if library.analyser.method.knows:  # and has yet to say whether these are screenshots
        found[~np.isin(rows, np.flatnonzero(sorting.judged)) & (found == Hold.NONE)] = Hold.UNREAD
    return found


def _vouched_for(sorting: Sorting, album: int) -> Mask:
    """The rows that may leave with the album even if they are screenshots or documents."""
    if sorting.holds_documents(album):
        return np.asarray(sorting.verdicts[:, sorting.column(album)] != Verdict.OUT)
    return sorting.examples(album)


class Barred:
    """Call it for the photos that no destination may hold, by their ids, each with the reason."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._said: object = None
        self._photos: dict[int, Message] = {}

    def __call__(self) -> dict[int, Message]:
        """Quick while the marks stay the same: an export asks for every few files."""
        catalogue = self._library.catalogue
        said = catalogue.privacy.private(), catalogue.privacy.released()
        if said != self._said:
            self._said, self._photos = said, self._among(catalogue.known() if said[0] else [])
        return self._photos

    def _among(self, known: list[Known]) -> dict[int, Message]:
        rows = {each: self._library.table.row_of(each.digest) for each in known}
        here = {row: each.photo for each, row in rows.items() if row is not None}
        twins = compress(here.values(), self._library.twins.held(list(here)))
        marked = (each.photo for each in known if each.never_share)
        found = dict.fromkeys(twins, REASONS[Hold.TWIN])
        return found | dict.fromkeys(marked, REASONS[Hold.NEVER_SHARE])
