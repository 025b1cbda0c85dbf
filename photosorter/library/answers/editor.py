"""The one route by which answers, albums and strokes change, and by which changes are undone."""

import json
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import astuple, replace
from functools import partial, reduce
from typing import NamedTuple, Protocol

from photosorter.learn.subject.strokes import Stroke
from photosorter.library.answers.history import History
from photosorter.library.answers.labelling import originals_of
from photosorter.library.identity.fingerprints import halves
from photosorter.library.identity.lasting_records import keep_pictures, keep_traces
from photosorter.library.identity.lineage import Inheritance, Lineage
from photosorter.library.identity.originals import cover
from photosorter.message import Message
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue
from photosorter.store.records import Album, Marks, Trace


class Photos(Protocol):
    """The photos that an editor's row numbers name."""

    def identify(self, rows: Iterable[int]) -> tuple[dict[bytes, int], list[Trace]]:
        """A row for each digest, and the traces of those files that no scan has read."""

    def path(self, row: int) -> str: ...

    def show(self, marks: Mapping[bytes, Marks]) -> None:
        """These marks have just been saved."""


class Imported(NamedTuple):
    photos: int
    refused: int
    """Left out, because the owner has answered that they do not belong."""


class Editor(History):
    """For one thread at a time. Each change is on disk when its method returns."""

    def __init__(self, photos: Photos, catalogue: Catalogue, cache: Cache) -> None:
        super().__init__()
        self._photos, self._catalogue, self._cache = photos, catalogue, cache
        self._unkept: dict[bytes, str] = {}
        self._unprotected: dict[bytes, str] = {}

    # Answers

    def choose(self, rows: Iterable[int], *albums: int) -> None:
        """In exactly these albums."""
        newest = max((album.id for album in self._catalogue.albums()), default=0)
        self._mark(
            rows,
            lambda marks: marks.exactly(frozenset(albums), newest),
            Message.tr("Put {photos} in {album}", photos="", album=self._names(albums)),
        )

    def also(self, rows: Iterable[int], album: int) -> None:
        words = Message.tr("Put {photos} in {album}", photos="", album=self._names([album]))
        self._mark(rows, lambda marks: marks.also(album), words)

    def toggle(self, rows: Iterable[int], album: int, like: int) -> None:
        """A first album is a choice, a second one is added, and the same one is taken back.

        Which of these it is goes by the photo `like`.
        """
        (digest,) = self._identify([like])
        yes = self._catalogue.marks_of(digest).yes
        if album in yes:
            words = Message.tr(
                "Take {photos} out of {album}", photos="", album=self._names([album])
            )
            self._mark(rows, lambda marks: marks.withdrawn(frozenset({album})), words)
        elif yes.isdisjoint(each.id for each in self._catalogue.albums()):
            self.choose(rows, album)
        else:
            self.also(rows, album)

    def reject(self, rows: Iterable[int], *albums: int) -> None:
        """Not in these albums."""
        words = Message.tr("Take {photos} out of {album}", photos="", album=self._names(albums))
        self._mark(rows, lambda marks: marks.not_in(frozenset(albums)), words)

    def in_none(self, rows: Iterable[int]) -> None:
        every = frozenset(album.id for album in self._catalogue.albums())
        words = Message.tr("Put {photos} in no album", photos="")
        self._mark(rows, lambda marks: marks.not_in(every), words)

    def clear(self, rows: Iterable[int]) -> None:
        self._mark(rows, Marks.cleared, Message.tr("Forget the answers for {photos}", photos=""))

    def confirm(self, albums: Mapping[int, Iterable[int]]) -> None:
        """Put each row in its albums too."""
        words = Message.tr("Confirm {photos}", photos="")
        self._edit(albums, lambda row, marks: reduce(Marks.also, albums[row], marks), words)

    def take_back(self, row: int, album: int, before: Marks) -> None:
        """Answer for one album as `before` did."""

        def edit(now: Marks) -> Marks:
            yes, no = (before.yes & {album}), (before.no & {album})
            yes, no = now.yes - {album} | yes, now.no - {album} | no
            among = now.chosen_among or before.chosen_among
            return replace(now, yes=yes, no=no, chosen_among=among if yes else 0)

        self._mark([row], edit, Message.tr("Take back the answer for {photos}", photos=""))

    # Marks that teach nothing

    def never_share(self, rows: Iterable[int], never: bool = True) -> None:
        """False says that they may be shared, which also releases a twin of a private photo."""
        said = time.time_ns()
        self._mark(
            rows,
            lambda marks: marks.sharing(never, said),
            Message.tr("Never share {photos}", photos="")
            if never
            else Message.tr("Let {photos} be shared", photos=""),
        )

    def favourite(self, rows: Iterable[int], favourite: bool = True) -> None:
        self._mark(
            rows,
            lambda marks: replace(marks, favourite=favourite),
            Message.tr("Add {photos} to the favourites", photos="")
            if favourite
            else Message.tr("Take {photos} out of the favourites", photos=""),
        )

    def turn(self, rows: Iterable[int], quarters: int = 1) -> None:
        """Clockwise, from the way that each is shown now."""
        words = Message.tr("Turn {photos}", photos="")
        self._mark(rows, lambda marks: replace(marks, turn=(marks.turn + quarters) % 4), words)

    # Albums

    def add_album(self, name: str, examples: Iterable[int] = ()) -> Album:
        """A new album, or the one that has this name already, with these photos in it."""
        if album := self._catalogue.album(name):
            self.also(examples, album.id)
            return album
        album = self._catalogue.ensure_album(name)
        words = Message.tr("Make the album {album}", album=album.name)
        with self.one_step(words):
            self._record(
                words, self._catalogue.save_albums, [replace(album, deleted=True)], [album]
            )
            self.also(examples, album.id)
        return album

    def import_albums(self, albums: Iterable[tuple[str, Iterable[int]]]) -> dict[str, Imported]:
        """Put rows in the albums of these names, as one step that overrules no answer."""
        found: dict[Album, list[int]] = defaultdict(list)
        counts = {}
        with self.one_step(Message.tr("Import albums")):
            for name, rows in albums:
                found[self.add_album(name)] += rows
            for album, rows in found.items():
                row_of, said = self._identify(rows), self._catalogue.marks()
                free = [r for d, r in row_of.items() if not _refuses(said.get(d, Marks()), album)]
                self.also(free, album.id)
                counts[album.name] = Imported(len(free), len(row_of) - len(free))
        return counts

    def change_album(self, album: int, change: Callable[[Album], Album]) -> None:
        """The albums inside one that is deleted take its place."""
        albums = self._catalogue.albums()
        old = next((each for each in albums if each.id == album), None)
        if old is None or (new := change(old)) == old:
            return
        if new.name != old.name and not (new.kind or new.kind_by_name or new.particular):
            new = replace(new, kind=old.kind_by_name)  # a new name must not empty it
        inner = [each for each in albums if each.inside == album and new.deleted]
        after = [new, *(replace(each, inside=old.inside) for each in inner)]
        self._catalogue.save_albums(after)
        if new.deleted:
            words = Message.tr("Delete the album {album}", album=old.name)
        elif new.name != old.name:
            words = Message.tr("Rename {album} to {name}", album=old.name, name=new.name)
        else:
            words = Message.tr("Change the album {album}", album=old.name)
        self._record(words, self._catalogue.save_albums, [old, *inner], after)

    # Folders

    def leave_out(self, folder: str, out: bool = True) -> None:
        """From the next scan on. The answers for its photos stay, and go on teaching."""
        name = os.path.basename(folder)
        self._catalogue.leave_out(folder, out)
        words = (
            Message.tr("Leave out the folder {folder}", folder=name)
            if out
            else Message.tr("Bring back the folder {folder}", folder=name)
        )
        self._record(words, partial(self._catalogue.leave_out, folder), not out, out)

    # Subjects

    def strokes(self, album: int) -> dict[bytes, list[Stroke]]:
        return {
            digest: [Stroke(s, r, tuple(map(tuple, points))) for s, r, points in json.loads(text)]
            for digest, text in self._catalogue.strokes(album).items()
        }

    def add_stroke(self, album: int, row: int, stroke: Stroke | None) -> None:
        """None takes all of the photo's strokes away."""
        (digest,) = self._identify([row])
        path = self._unkept[digest] = self._photos.path(row)

        def save(strokes: Sequence[Stroke]) -> None:
            text = json.dumps([astuple(each) for each in strokes]) if strokes else None
            self._catalogue.save_strokes(album, digest, path, text)

        before = self.strokes(album).get(digest, [])
        after = [*before, stroke] if stroke else []
        save(after)
        words = Message.tr("Brush the subject") if stroke else Message.tr("Clear the brush strokes")
        self._record(words, save, before, after)

    # What follows from the owner's word. It is no step, and any thread may do it.

    def inherit(self, found: Inheritance) -> bool:
        """Let files have what was said of those that they come from. True if any of them did."""

        def hide(digest: bytes, marks: Marks) -> Marks:
            said = found.private[digest][1]
            released = marks.may_share and marks.sharing_said > said
            return marks if released else marks.sharing(True, said)

        if found.strangers:
            self._catalogue.keep_traces(found.strangers)
        if found.heirs:
            self._catalogue.pass_on(found.heirs)
        if found.private:
            self._catalogue.change({d: path for d, (path, _) in found.private.items()}, hide)
        for digest, path in found.parted.items():
            self._catalogue.separate(digest, path)
        return bool(found.heirs or found.private)

    def protect(self, originals: Mapping[str, bytes]) -> None:
        """Make each private photo known in any file: in these that it stands for, and in twins."""
        found = cover(self._catalogue, self._cache, originals)
        self.inherit(found)
        lacking = (each for each in self._catalogue.privacy.private() if not each.has_miniature)
        if files := {each.digest: found.originals.get(each.digest, each.path) for each in lacking}:
            from photosorter.library.analysis.miniatures import keep_miniatures

            keep_miniatures(self._catalogue, self._cache, files)

    def keep_examples(self) -> None:
        """The part of answering that nobody has to wait for."""
        private, self._unprotected = self._unprotected, {}
        if private := {d: p for d, p in private.items() if self._catalogue.marks_of(d).never_share}:
            self.protect(originals_of(private))
        photos, self._unkept = self._unkept, {}
        if photos:
            keep_traces(self._catalogue, self._cache, photos)
            keep_pictures(self._catalogue, self._cache, photos)

    def _names(self, albums: Iterable[int]) -> str:
        wanted = set(albums)
        return ", ".join(each.name for each in self._catalogue.albums() if each.id in wanted)

    def _mark(self, rows: Iterable[int], edit: Callable[[Marks], Marks], words: Message) -> None:
        self._edit(rows, lambda _, marks: edit(marks), words)

    def _edit(
        self, rows: Iterable[int], edit: Callable[[int, Marks], Marks], words: Message
    ) -> None:
        """The number of photos is filled in for `photos` in the words."""
        row_of = self._identify(rows)
        if not row_of:
            return
        photos = {digest: self._photos.path(row) for digest, row in row_of.items()}

        def apply(change: Callable[[bytes, Marks], Marks]) -> dict[bytes, tuple[Marks, Marks]]:
            changes = self._catalogue.change(photos, change)
            self._photos.show({digest: after for digest, (_, after) in changes.items()})
            self._unprotected |= {d: photos[d] for d in changes if changes[d][1].never_share}
            return changes

        changes = apply(lambda digest, marks: edit(row_of[digest], marks))
        self._unkept |= photos

        def restore(side: int, digest: bytes, now: Marks) -> Marks:
            return now.with_change(changes[digest][1 - side], changes[digest][side])

        if any(vars(before) != vars(after) for before, after in changes.values()):
            words = words.with_values(photos=_counted(len(photos)))
            self._record(words, lambda side: apply(partial(restore, side)), 0, 1)

    def _identify(self, rows: Iterable[int]) -> dict[bytes, int]:
        found, unread = self._photos.identify(rows)
        if unread:
            self._introduce(unread)
        return found

    def _introduce(self, photos: Iterable[Trace]) -> None:
        """Before an answer for files that no scan may have seen, find whose heirs they are."""
        traces = []
        for each in photos:
            seen = self._cache.traits(each.digest)
            traces.append(each._replace(fingerprint=seen.fingerprint) if seen else each)
        alike = self._catalogue.known(half for each in traces for half in halves(each.fingerprint))
        known = {each.digest for each in alike}
        self.inherit(Lineage(alike).heirs(each for each in traces if each.digest not in known))
        self._catalogue.introduce(traces)


def _refuses(marks: Marks, album: Album) -> bool:
    """The owner said no, or chose other albums when this one was there to choose."""
    return album.id in marks.no or (album.id <= marks.chosen_among and album.id not in marks.yes)


def _counted(photos: int) -> Message:
    if photos == 1:
        return Message.tr("1 photo")
    return Message.tr("{count} photos", count=f"{photos:,}")
