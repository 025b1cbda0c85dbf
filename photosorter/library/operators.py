"""Window operators on folders of pictures, which are paired by name."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, PngImagePlugin

from photosorter.errors import PhotoSorterError
from photosorter.learn.operator import file as operator_file
from photosorter.learn.operator.classifiers import CLASSIFIERS, Progress
from photosorter.learn.operator.transform import Levels, Operator, Pair, PixelMask, train
from photosorter.learn.operator.window import Window, raw_values
from photosorter.photos.decode import decode
from photosorter.photos.finding.walk import find_photos
from photosorter.photos.kinds import is_video
from photosorter.photos.pixels import Pixels
from photosorter.photos.read import read

# Each level is a class to learn. More than these is a photograph, or a mask saved as JPEG.
MOST_LEVELS = 16
MOST_NAMED = 10
# Written into each result, so that a later run replaces results and nothing else.
RESULT_TAG = b"Photo Sorter operator"


@dataclass(frozen=True)
class Trained:
    pairs: int
    levels: int


@dataclass(frozen=True)
class Applied:
    written: list[Path]
    skipped: list[tuple[Path, str]]  # with the reason


@dataclass(frozen=True)
class Score:
    path: Path
    wrong: int
    counted: int


def train_operator(
    before: Path,
    after: Path,
    file: Path,
    masks: Path | None,
    window: tuple[int, int],
    classifier: str,
    progress: Progress,
) -> Trained:
    """Learn to turn each picture in `before` into its namesake in `after`, and save to `file`."""
    sides = Window(*window)
    if not file.parent.is_dir():
        raise PhotoSorterError(f"{file.parent}: no such folder")
    _protect(file, operator_file.SIGNATURE, "an operator file")
    pairs = _pair_up(before, after, masks)
    channels = _survey(pairs)
    arrays = (paths.load(channels) for paths in pairs)
    operator = train(arrays, sides, raw_values, CLASSIFIERS[classifier], progress)
    _write(file, lambda draft: draft.write_bytes(operator_file.dumps(operator)))
    return Trained(len(pairs), len(operator.levels))


def apply_operator(
    file: Path, source: Path, target: Path, masks: Path | None, progress: Progress
) -> Applied:
    """Write a PNG to `target` for each picture in `source`. Outside its mask it is unchanged."""
    operator, pictures = _open(file), _pictures(source)
    mask_of = _pictures(masks) if masks else {}
    for folder in filter(None, (source, masks)):
        if target.resolve().is_relative_to(folder.resolve()):
            raise PhotoSorterError(f"{target}: choose a folder for the results outside {folder}")
    applied = Applied([], [])
    for done, (name, path) in enumerate(pictures.items()):
        progress(done, len(pictures))
        result = target / f"{name}.png"
        try:
            if masks and name not in mask_of:
                raise PhotoSorterError(f"{path}: no partner in {masks}")
            _protect(result, RESULT_TAG, "an operator's result")
            _save(_transform(operator, path, mask_of.get(name)), result)
            applied.written.append(result)
        except PhotoSorterError as error:
            applied.skipped.append((path, str(error)))
    progress(len(pictures), len(pictures))
    if not applied.written:
        raise _refusal([reason for _, reason in applied.skipped])
    return applied


def evaluate_operator(
    file: Path, before: Path, after: Path, masks: Path | None, progress: Progress
) -> list[Score]:
    operator, pairs = _open(file), _pair_up(before, after, masks)
    scores: list[Score] = []
    for paths in pairs:
        scores.append(Score(paths.before, *operator.mistakes(paths.load(operator.channels))))
        progress(len(scores), len(pairs))
    if not any(score.counted for score in scores):
        raise PhotoSorterError(f"{masks}: no pixel counts, as the masks are black everywhere")
    return scores


@dataclass(frozen=True)
class _Paths:
    before: Path
    after: Path
    mask: Path | None

    def load(self, channels: int) -> Pair:
        pixels = _pixels(self.before)
        wanted = _levels(_partner(self.after, self.before, pixels))
        return Pair(_seen(pixels, channels), wanted, _mask(self.mask, self.before, pixels))


def _pictures(folder: Path) -> dict[str, Path]:
    """By path inside the folder, less the extension: page.jpg is the partner of page.png."""
    listing, root = find_photos(str(folder)), os.path.abspath(folder)
    found: dict[str, Path] = {}
    paths = [p.path for p in listing.photos] + [s.path for s in listing.skipped]
    for entry in sorted(filterfalse(is_video, paths)):
        inner = os.path.relpath(entry, root)
        if (name := os.path.splitext(inner)[0]) in found:
            raise PhotoSorterError(f"{found[name]} and {folder / inner} have the same name")
        found[name] = folder / inner
    if not listing.photos:
        raise PhotoSorterError(f"{folder}: no pictures here")
    return found


def _pair_up(before: Path, after: Path, masks: Path | None) -> list[_Paths]:
    given, wanted = _pictures(before), _pictures(after)
    mask_of = _pictures(masks) if masks else {}
    needs = ((given, wanted, after), (wanted, given, before), (given, mask_of, masks))
    if alone := [
        f"{path}: no partner in {folder}"
        for pictures, partners, folder in needs
        for name, path in pictures.items()
        if folder and name not in partners
    ]:
        raise _refusal(alone)
    return [_Paths(path, wanted[name], mask_of.get(name)) for name, path in given.items()]


def _survey(pairs: Sequence[_Paths]) -> int:
    """Name every pair that cannot be trained on. Gives 1 channel if all are grey, otherwise 3."""
    problems, levels, colour = [], np.empty(0, np.uint32), False
    for paths in pairs:
        try:
            pair = paths.load(3)
        except PhotoSorterError as error:
            problems.append(str(error))
            continue
        colour = colour or not _is_grey(pair.image)
        joined = np.union1d(
            levels, pair.wanted if pair.mask is None else pair.wanted[pair.mask > 0]
        )
        if len(joined) > MOST_LEVELS:
            problems.append(
                f"{paths.after}: brings the outputs to {len(joined)} shades or colours, and the "
                f"limit is {MOST_LEVELS} (JPEG and smoothing add shades)"
            )
        else:
            levels = joined
    if problems:
        raise _refusal(problems)
    return 3 if colour else 1


def _refusal(problems: Sequence[str]) -> PhotoSorterError:
    more = [f"and {len(problems) - MOST_NAMED} more"] if len(problems) > MOST_NAMED else []
    return PhotoSorterError("; ".join([*problems[:MOST_NAMED], *more]))


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except PhotoSorterError as error:
        raise PhotoSorterError(f"{path}: {error}") from error
    except OSError as error:
        raise PhotoSorterError(f"{path}: {error.strerror or error}") from error


def _open(file: Path) -> Operator:
    with _naming(file):
        return operator_file.loads(read(str(file)))


def _pixels(path: Path) -> Pixels:
    with _naming(path):
        return decode(read(str(path)), None).pixels


def _partner(path: Path, of: Path, pixels: Pixels) -> Pixels:
    own = _pixels(path)
    if own.shape != pixels.shape:
        size, other = (f"{each.shape[1]}x{each.shape[0]}" for each in (own, pixels))
        raise PhotoSorterError(f"{path} is {size} pixels, but {of} is {other}")
    return own


def _mask(path: Path | None, of: Path, pixels: Pixels) -> PixelMask | None:
    return None if path is None else np.asarray(_partner(path, of, pixels).any(axis=2))


def _is_grey(pixels: Pixels) -> bool:
    return bool((pixels == pixels[..., :1]).all())


def _seen(pixels: Pixels, channels: int) -> Pixels:
    return pixels if channels == 3 else np.asarray(Image.fromarray(pixels).convert("L"))[..., None]


def _levels(pixels: Pixels) -> Levels:
    """Each colour as one number, with red in its lowest byte."""
    return np.pad(pixels, ((0, 0), (0, 0), (0, 1))).view("<u4")[..., 0]


def _transform(operator: Operator, path: Path, mask_path: Path | None) -> Pixels:
    pixels = _pixels(path)
    mask = _mask(mask_path, path, pixels)
    levels = operator.apply(_seen(pixels, operator.channels), mask)
    colours = levels.astype("<u4", copy=False)[..., None].view(np.uint8)[..., :3]
    return colours if mask is None else np.where(mask[..., None], colours, pixels)


def _protect(path: Path, sign: bytes, kind: str) -> None:
    """Refuse to replace a file unless its first bytes show that it was made here."""
    with _naming(path):
        if os.path.lexists(path) and sign not in read(str(path), 100):
            raise PhotoSorterError(f"already exists and is not {kind}, so it was left alone")


def _save(pixels: Pixels, path: Path) -> None:
    tag = PngImagePlugin.PngInfo()
    tag.add_text("Software", RESULT_TAG)
    picture = Image.fromarray(pixels[..., 0] if _is_grey(pixels) else pixels)
    _write(path, lambda draft: picture.save(draft, "PNG", pnginfo=tag))


def _write(path: Path, write: Callable[[Path], object]) -> None:
    """All or nothing, and a link at `path` is replaced and not followed."""
    with _naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".", dir=path.parent) as scratch:
            write(draft := Path(scratch, "draft"))
            draft.replace(path)
