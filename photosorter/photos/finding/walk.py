"""Walk a folder for its photos, and note what was left out and why."""

import os
import stat
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple

from photosorter.errors import PhotoSorterError
from photosorter.message import Message
from photosorter.photos import kinds
from photosorter.photos.finding import pairs, sidecars
from photosorter.photos.finding.drive import FOLDERS_AHEAD, Drive
from photosorter.photos.finding.sidecars import Sidecar, SidecarNames
from photosorter.photos.kinds import extension_of
from photosorter.photos.read import NOT_A_FILE, Unreadable, explain, read

EXPORT_MARKER = ".photosorter-export"
CACHE_MARKER = "CACHEDIR.TAG"

_MARKED = {
    EXPORT_MARKER: Message.tr(
        "an export of Photo Sorter; delete its {marker} file to sort it", marker=EXPORT_MARKER
    ),
    CACHE_MARKER: Message.tr(
        "a program's cache; delete its {marker} file to sort it", marker=CACHE_MARKER
    ),
}
_HOUSEKEEPING = frozenset(
    {"@eadir", "@recycle", "@recently-snapshot", "#recycle", "#snapshot", "$recycle.bin"}
    | {"recycler", "recycled", "system volume information", "lost+found", "__macosx"}
)
_BUNDLES = (
    *(".photoslibrary", ".photolibrary", ".migratedphotolibrary", ".aplibrary"),
    *(".migratedaplibrary", ".lrdata", ".lrlibrary", ".lrcat-data", ".cocatalog"),
    *(".imovielibrary", ".fcpbundle", "iphoto library", "photo booth library"),
)
_BUNDLE = Message.tr(
    "another app's library, with previews and deleted photos; export from that app to sort them"
)
_NO_MEDIA = Message.tr(
    "marked by a .nomedia file as holding no photos; open this folder itself to sort it"
)
LEFT_OUT = Message.tr("you left this folder out; bring it back under Folders in the window")
_IN_CLOUD = Message.tr(
    "stored only in the cloud; download it, or keep its folder on this device, to include it"
)
_UNSUPPORTED = Message.tr("a format that Photo Sorter does not read; save it as JPEG to include it")

_WINDOWS_HIDDEN = 0x2
_WINDOWS_IN_CLOUD = 0x1000 | 0x40000 | 0x400000  # offline, recall on open, recall on data access
_MAC_HIDDEN = 0x8000
_MAC_IN_CLOUD = 0x40000000  # SF_DATALESS
_UNASKED = kinds.OTHERS.difference(sidecars.EXTENSIONS)
_FEW = 256  # files: a folder with more has enough of them to keep a slow drive busy by itself


class PhotoFile(NamedTuple):
    path: str
    size: int
    mtime_ns: int
    ctime_ns: int


class Skipped(NamedTuple):
    path: str
    reason: str


@dataclass
class Listing:
    """What a folder holds. All paths are absolute."""

    photos: list[PhotoFile] = field(default_factory=list)  # and videos
    skipped: list[Skipped] = field(default_factory=list)
    # From an unlisted file (a RAW, an edit's original, a Live Photo's clip) to the listed one.
    stand_ins: dict[str, str] = field(default_factory=dict)
    # Those that were entered, each with its modification time from before it was listed.
    folders: dict[str, int] = field(default_factory=dict)
    sidecars: dict[str, tuple[Sidecar, ...]] = field(default_factory=dict)  # by the photo's path


def find_photos(
    root: str, stop: Callable[[], bool] = lambda: False, left_out: Iterable[str] = ()
) -> Listing:
    """List the photos under `root`, in a repeatable order. After `stop`, the list is partial.

    `left_out` are the real paths of folders to pass by, unless `root` itself is in one.
    """
    root = os.path.abspath(root)
    walk = _Walk(root, stop, left_out)
    with closing(walk.drive):
        try:
            walk.enter(root)
        except OSError as error:
            raise PhotoSorterError(
                Message.tr("{folder} {problem}", folder=root, problem=explain(error))
            ) from error
        while walk.waiting and not stop():
            folder = walk.waiting.popleft()
            try:
                walk.enter(folder)
            except OSError as error:
                walk.skip(folder, explain(error))
    return walk.listing


class _Folder(NamedTuple):
    identity: str  # its real path: network drives repeat inode numbers
    written: int = 0
    entries: dict[str, os.DirEntry[str]] | None = None  # None for one that is left out
    asked: bool = False  # see `_ask_about`


class _Walk:
    def __init__(self, root: str, stop: Callable[[], bool], left_out: Iterable[str]) -> None:
        self.listing = Listing()
        self.waiting: deque[str] = deque()
        self._root = root
        self._above_root = os.path.join(os.path.realpath(root), "").startswith
        self._stop = stop
        passed = (os.path.join(folder, "") for folder in left_out)
        self._left_out = tuple(each for each in passed if not self._above_root(each))
        self._entered: set[str] = set()
        self.drive = Drive()
        self._ahead: dict[str, Future[_Folder]] = {}

    def skip(self, path: str, reason: str) -> None:
        self.listing.skipped.append(Skipped(path, reason))

    def enter(self, folder: str) -> None:
        for later in islice(self.waiting, FOLDERS_AHEAD * self.drive.slow):
            if later not in self._ahead:
                self._ahead[later] = self.drive.ahead(self._read, later)
        begun = self._ahead.pop(folder, None)
        identity, written, entries, asked = begun.result() if begun else self._read(folder)
        if identity in self._entered:
            return
        self._entered.add(identity)
        if entries is None:
            self.skip(folder, LEFT_OUT)
            return
        if reason := _closed_because(folder, entries):
            if folder == self._root or reason == _BUNDLE:
                self.skip(folder, reason)
            return
        if ".nomedia" in entries and folder != self._root:
            self.skip(folder, _NO_MEDIA)
            return
        self.listing.folders[folder] = written
        if not asked:
            self._ask_about(entries, self._stop)
        photos: dict[str, PhotoFile | Skipped] = {}
        for name in sorted(entries):
            if self._stop():
                return
            self._sort_out(entries[name], photos)
        shots, replaced = pairs.Shots(folder, photos, partial(_written, photos)), {}
        for name, other in shots.stand_ins(self.drive.each):
            if self._stop():
                return
            if other != name:
                replaced[name] = other
        self._add(photos, replaced)
        self._add_sidecars(entries, photos, replaced)

    def _read(self, folder: str) -> _Folder:
        """On any thread."""
        identity = os.path.realpath(folder)
        if identity in self._entered or os.path.join(identity, "").startswith(self._left_out):
            return _Folder(identity)
        written = os.stat(folder).st_mtime_ns
        with self.drive.call(os.scandir, folder) as found:
            entries = {entry.name: entry for entry in found}
        if self.drive.slow and len(entries) <= _FEW and not _closed_because(folder, entries):
            self._ask_about(entries, lambda: False)
            return _Folder(identity, written, entries, asked=True)
        return _Folder(identity, written, entries)

    def _ask_about(self, entries: dict[str, os.DirEntry[str]], stop: Callable[[], bool]) -> None:
        """An entry remembers its status, so that what follows need not wait for the drive."""
        wanted = [entry for name, entry in entries.items() if extension_of(name) not in _UNASKED]
        for _ in self.drive.each(_ask_status, wanted):
            if stop():
                return

    def _sort_out(self, entry: os.DirEntry[str], photos: dict[str, PhotoFile | Skipped]) -> None:
        name = entry.name
        extension = extension_of(name)
        if name[0] == ".":
            # Before macOS 14, iCloud left `.name.icloud` in the place of a file.
            if extension == "icloud" and extension_of(real := name[1:-7]) in kinds.LISTED:
                path = os.path.join(os.path.dirname(entry.path), real)
                photos[real] = Skipped(path, _IN_CLOUD)
            return
        try:
            if entry.is_dir():
                self._queue(entry)
            elif extension.endswith("_original"):
                return  # exiftool's backup of a file whose tags it rewrote
            elif extension in kinds.UNSUPPORTED:
                self.skip(entry.path, _UNSUPPORTED)
            elif extension not in kinds.OTHERS and (
                photo := _photo(entry, extension in kinds.LISTED)
            ):
                photos[name] = photo
        except OSError as error:
            if entry.is_symlink():
                self.skip(entry.path, Message.tr("a link to something that cannot be reached"))
            elif extension in kinds.LISTED or _is_folder(entry):
                self.skip(entry.path, explain(error))

    def _queue(self, folder: os.DirEntry[str]) -> None:
        status = folder.stat()
        if folder.name.lower() in _HOUSEKEEPING or _is_hidden(status):
            return
        if not folder.is_symlink():
            self.waiting.appendleft(folder.path)
        elif not self._above_root(os.path.join(os.path.realpath(folder.path), "")):
            # Links go last, so that a folder is known by its own name wherever it can be.
            self.waiting.append(folder.path)

    def _add(self, photos: dict[str, PhotoFile | Skipped], replaced: dict[str, str]) -> None:
        for name, photo in photos.items():
            if name not in replaced:
                if isinstance(photo, PhotoFile):
                    self.listing.photos.append(photo)
                else:
                    self.listing.skipped.append(photo)
            elif isinstance(stand_in := photos[replaced[name]], PhotoFile):
                self.listing.stand_ins[photo.path] = stand_in.path
            else:  # an edit that is out of reach still holds back its original, which shows more
                reason = Message.tr("{edit} stands for it, and was skipped", edit=replaced[name])
                self.skip(photo.path, reason)

    def _add_sidecars(
        self,
        entries: dict[str, os.DirEntry[str]],
        photos: dict[str, PhotoFile | Skipped],
        replaced: dict[str, str],
    ) -> None:
        names = [name for name in entries if extension_of(name) in sidecars.EXTENSIONS]
        if not (names or replaced):
            return
        beside, hidden = SidecarNames(sorted(names)), defaultdict(list)
        for name, shown in replaced.items():
            hidden[shown].append(name)
        for name, photo in photos.items():
            if name in replaced or not isinstance(photo, PhotoFile):
                continue
            found = []
            for other, role in beside.of(name, hidden.get(name, ())).items():
                if not isinstance(photos.get(other), Skipped):
                    with suppress(OSError):  # gone since the folder was listed
                        found.append(Sidecar(*_facts(entries[other]), role))
            if found:
                self.listing.sidecars[photo.path] = tuple(found)


def _written(photos: dict[str, PhotoFile | Skipped], name: str) -> int | None:
    photo = photos[name]
    return photo.mtime_ns if isinstance(photo, PhotoFile) else None


def _ask_status(entry: os.DirEntry[str]) -> None:
    try:  # noqa: SIM105 (it runs for every file, and `suppress` is slower than the call)
        entry.stat()
    except OSError:
        pass  # asked again, it says why


def _closed_because(folder: str, entries: dict[str, os.DirEntry[str]]) -> str | None:
    if folder.lower().endswith(_BUNDLES):
        return _BUNDLE
    return next((reason for marker, reason in _MARKED.items() if marker in entries), None)


def _photo(entry: os.DirEntry[str], named_as_one: bool) -> PhotoFile | Skipped | None:
    status = entry.stat()
    if _is_hidden(status):
        return None
    if not stat.S_ISREG(status.st_mode):
        return Skipped(entry.path, NOT_A_FILE) if named_as_one else None
    if _is_marked(status, _WINDOWS_IN_CLOUD, _MAC_IN_CLOUD):
        return Skipped(entry.path, _IN_CLOUD) if named_as_one else None
    if named_as_one or (status.st_size and _starts_like_a_photo(entry.path)):
        return _facts(entry)
    return None


def _facts(entry: os.DirEntry[str]) -> PhotoFile:
    status = entry.stat()
    return PhotoFile(entry.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    """By its parent's word, which stands even where the path is too long to be opened."""
    try:
        return entry.is_dir()
    except OSError:
        return not extension_of(entry.name)


def _starts_like_a_photo(path: str) -> bool:
    try:
        return kinds.format_of(read(path, kinds.HEAD_BYTES)) is not None
    except Unreadable:
        return False


def _is_hidden(status: os.stat_result) -> bool:
    return _is_marked(status, _WINDOWS_HIDDEN, _MAC_HIDDEN)


def _is_marked(status: os.stat_result, on_windows: int, on_mac: int) -> bool:
    return bool(
        getattr(status, "st_file_attributes", 0) & on_windows
        or getattr(status, "st_flags", 0) & on_mac
    )
