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

FILE_NAME = "model.safetensors"


class WeightsUnavailable(PhotoSorterError):
    """The weights could not be downloaded, found or verified."""


@dataclass(frozen=True)
class Weights:
    """One pinned file on the Hugging Face hub."""

    repository: str
    revision: str
    sha256: str
    size: int

    @property
    def address(self) -> str:
        return f"https://huggingface.co/{self.repository}/resolve/{self.revision}/{FILE_NAME}"

    def path(self, home: Path) -> Path:
        return home / f"{self.sha256[:16]}.safetensors"

    def matches(self, path: Path) -> bool:
        if not path.is_file() or path.stat().st_size != self.size:
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256


def read(
    weights: Weights, home: Path, progress: Callable[[int, int], None]
) -> dict[str, NDArray[np.float32]]:
    """The verified tensors, downloaded into `home` unless they are already there.

    `progress` is told bytes done and bytes in all, and may raise `Cancelled`.
    """
    from safetensors.numpy import load

    if not weights.matches(weights.path(home)):
        _download(weights, home, progress)
    return load(weights.path(home).read_bytes())


def adopt(weights: Weights, folder: Path, home: Path) -> None:
    """Copy the weights into `home` from a folder that the owner chose."""
    try:
        source = next(filter(weights.matches, folder.rglob("*.safetensors")), None)
        if source is None:
            raise WeightsUnavailable(
                Message.tr(
                    "{folder} does not hold {file} of {model}, or it is damaged. "
                    "Save {address} there.",
                    folder=folder,
                    file=FILE_NAME,
                    model=weights.repository,
                    address=weights.address,
                )
            )
        home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home) as scratch:
            os.replace(shutil.copyfile(source, Path(scratch, FILE_NAME)), weights.path(home))
    except OSError as error:
        raise WeightsUnavailable(
            Message.tr(
                "Could not copy the model from {folder}: {cause}", folder=folder, cause=error
            )
        ) from error


def _download(weights: Weights, home: Path, progress: Callable[[int, int], None]) -> None:
    # Plain HTTP reports its progress on this thread, where it can be cancelled.
    os.environ.update(HF_HUB_DISABLE_XET="1", HF_HUB_VERBOSITY="error")
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0

        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            options.update(file=io.StringIO(), disable=False)
            super().__init__(*args, **options)

        def update(self, n: float = 1) -> None:
            super().update(n)
            progress(int(self.n), weights.size)

    progress(0, weights.size)
    try:
        home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home) as scratch:
            fetched = hf_hub_download(
                weights.repository,
                FILE_NAME,
                revision=weights.revision,
                local_dir=scratch,
                token=False,
                tqdm_class=Reporter,
            )
            if not weights.matches(Path(fetched)):
                raise ValueError("the file that arrived has the wrong checksum")
            os.replace(fetched, weights.path(home))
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
