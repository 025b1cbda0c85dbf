"""The optional search model: getting it, and holding each of its towers only while it is used."""

import os
import tempfile
import threading
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from photosorter.features import weights
from photosorter.features.networks import siglip
from photosorter.features.networks.siglip import PictureTower, Tensors, TextTower
from photosorter.features.weights import WeightsUnavailable
from photosorter.learn.vectors import Floats
from photosorter.library.runtime import configuration
from photosorter.library.runtime.progress import Phase, Progress
from photosorter.message import Message

T = TypeVar("T")

FILES = (siglip.WORD_PIECES, siglip.TENSORS)
SIZE = sum(each.size for each in FILES)


def at_hand() -> bool:
    """Whether it can be used without a download. The checksums are compared when it is compiled."""
    return all(each.path(configuration.models_folder()).is_file() for each in FILES)


def download(progress: Progress) -> None:
    """Only ever on the owner's word. Nothing else here uses the internet."""
    before = 0
    for each in FILES:

        def report(done: int, _: int, before: int = before) -> None:
            progress(Phase.DOWNLOADING, before + done, SIZE)

        weights.fetch(each, configuration.models_folder(), report)
        before += each.size


def adopt(folder: str) -> None:
    """Take it from a folder that holds a copy of the download."""
    for each in reversed(FILES):
        weights.adopt(each, Path(folder), configuration.models_folder())


class OnDemand(Generic[T]):
    """Loaded by whoever asks first. Whoever has it may go on using it after `unload`."""

    def __init__(self, load: Callable[[], T]) -> None:
        self._load, self._lock = load, threading.Lock()
        self._held: T | None = None

    def __call__(self) -> T:
        with self._lock:
            self._held = held = self._held or self._load()
            return held

    @property
    def loaded(self) -> bool:
        return self._held is not None

    def unload(self) -> None:
        self._held = None


def picture_tower() -> PictureTower:
    return _compiled("pictures", siglip.compile_pictures, PictureTower)


def text_tower() -> TextTower:
    pieces = _verified(siglip.WORD_PIECES)
    return _compiled("texts", siglip.compile_texts, lambda graphs: TextTower(graphs, pieces))


def _compiled(
    name: str, compile: Callable[[Tensors], Iterator[bytes]], load: Callable[[Iterable[bytes]], T]
) -> T:
    """A tower's graphs are kept beside the download, in a ZIP for the sake of its checksums."""
    home = configuration.models_folder()
    path = home / f"{siglip.TENSORS.path(home).stem}-{name}-{siglip.VERSION}.zip"

    def stored() -> T:
        with zipfile.ZipFile(path) as archive:
            return load(map(archive.read, archive.namelist()))

    with suppress(FileNotFoundError, zipfile.BadZipFile):
        return stored()
    source = _verified(siglip.TENSORS)

    def tensor(name: str) -> Floats:
        from safetensors import safe_open

        # Opened anew each time, or all that was read of the file would stay in memory.
        with safe_open(source, "numpy") as file:
            return file.get_tensor(name)  # type: ignore[no-any-return]

    try:
        with tempfile.TemporaryDirectory(dir=home) as scratch:
            with zipfile.ZipFile(made := Path(scratch, name), "w") as archive:
                for number, graph in enumerate(compile(tensor)):
                    archive.writestr(f"{number}.onnx", graph)
            # On Windows, another program may have just made and opened it.
            with suppress(PermissionError):
                os.replace(made, path)
    except OSError as error:
        text = Message.tr(
            "Could not prepare the search model in {folder}: {cause}", folder=home, cause=error
        )
        raise WeightsUnavailable(text) from error
    return stored()


def _verified(wanted: weights.Weights) -> Path:
    """A damaged file is deleted, so that the download is offered again."""
    path = wanted.path(configuration.models_folder())
    if not wanted.matches(path):
        path.unlink(missing_ok=True)
        raise WeightsUnavailable(
            Message.tr("The search model is missing or damaged, and must be downloaded again.")
        )
    return path
