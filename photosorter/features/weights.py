"""Getting a network's weights: the only code that ever uses the internet."""

import hashlib
import io
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.errors import Cancelled, PhotoSorterError
from photosorter.message import Message

# Bytes between two reports of progress, each of which is a chance to stop.
_STEP = 2**17


class WeightsUnavailable(PhotoSorterError):
    """The weights could not be downloaded, found or verified."""


@dataclass(frozen=True)
class Weights:
    """One pinned file on the Hugging Face hub."""

    repository: str
    revision: str
    sha256: str
    size: int
    file: str = "model.safetensors"

    @property
    def address(self) -> str:
        return f"https://huggingface.co/{self.repository}/resolve/{self.revision}/{self.file}"

    def path(self, home: Path) -> Path:
        return home / f"{self.sha256[:16]}{Path(self.file).suffix}"

    def matches(self, path: Path) -> bool:
        if not path.is_file() or path.stat().st_size != self.size:
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256


def read(
    weights: Weights, home: Path, progress: Callable[[int, int], None]
) -> dict[str, NDArray[np.float32]]:
    """The tensors of a file that is `fetch`ed."""
    from safetensors.numpy import load

    return load(fetch(weights, home, progress).read_bytes())


def fetch(weights: Weights, home: Path, progress: Callable[[int, int], None]) -> Path:
    """The verified file, downloaded into `home` unless it is already there.

    `progress` is told bytes done and bytes in all, and may raise `Cancelled`. A download that was
    cancelled or cut off goes on from where it stopped.
    """
    if not weights.matches(weights.path(home)):
        _download(weights, home, progress)
    return weights.path(home)


def adopt(weights: Weights, folder: Path, home: Path) -> None:
    """Copy the weights into `home` from a folder that the owner chose."""
    try:
        source = next(filter(weights.matches, folder.rglob(f"*{Path(weights.file).suffix}")), None)
        if source is None:
            raise WeightsUnavailable(
                Message.tr(
                    "{folder} does not hold {file} of {model}, or it is damaged. "
                    "Save {address} there.",
                    folder=folder,
                    file=weights.file,
                    model=weights.repository,
                    address=weights.address,
                )
            )
        home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home) as scratch:
            os.replace(shutil.copyfile(source, Path(scratch, weights.file)), weights.path(home))
    except OSError as error:
        raise WeightsUnavailable(
            Message.tr(
                "Could not copy the model from {folder}: {cause}", folder=folder, cause=error
            )
        ) from error


def _download(weights: Weights, home: Path, progress: Callable[[int, int], None]) -> None:
    from filelock import FileLock, Timeout

    partial = weights.path(home).with_suffix(".partial")
    progress(0, weights.size)
    try:
        home.mkdir(parents=True, exist_ok=True)
        while not weights.matches(weights.path(home)):
            try:
                with FileLock(partial.with_suffix(".lock"), timeout=0.5):
                    if not weights.matches(weights.path(home)):
                        _complete(weights, partial, progress)
                        os.replace(partial, weights.path(home))
                    return
            except Timeout:  # another window or command is downloading it
                progress(_size(partial), weights.size)
    except Cancelled:
        raise
    except Exception as error:  # the hub client passes on its HTTP library's own errors
        cause = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
        raise WeightsUnavailable(
            Message.tr(
                "Could not download {model} from huggingface.co: {cause}.",
                model=weights.repository,
                cause=cause,
            )
        ) from error


def _complete(weights: Weights, partial: Path, progress: Callable[[int, int], None]) -> None:
    os.environ["HF_HUB_VERBOSITY"] = "error"
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
    from huggingface_hub.file_download import http_get  # `hf_hub_download` cannot resume
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0

        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            options.update(file=io.StringIO(), disable=False)
            super().__init__(*args, **options)

        def update(self, n: float = 1) -> None:
            super().update(n)
            progress(_size(partial), weights.size)

    constants.DOWNLOAD_CHUNK_SIZE = _STEP
    _name_socks_proxies()
    address = hf_hub_url(weights.repository, weights.file, revision=weights.revision)
    # Without a connection this fails at once, where the download would keep trying.
    get_hf_file_metadata(address, token=False)
    with partial.open("ab") as file:
        if (held := file.tell()) < weights.size:
            http_get(
                address, file, resume_size=held, expected_size=weights.size, tqdm_class=Reporter
            )
    if _size(partial) < weights.size:
        raise ValueError("the file was cut short")
    if not weights.matches(partial):
        partial.unlink()
        raise ValueError("the file that arrived has the wrong checksum")
    progress(weights.size, weights.size)


def _name_socks_proxies() -> None:
    """GNOME calls one "socks" and Windows "socks4", and the HTTP library refuses both names."""
    from urllib.request import getproxies

    for protocol, proxy in getproxies().items():
        scheme, _, place = proxy.partition("://")
        if scheme in ("socks", "socks4"):
            os.environ[f"{protocol}_proxy"] = f"socks5h://{place}"


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
