"""What the cache remembers of a large folder, packed as columns, so that it reopens quickly.

The cache drops an outline with any change to what it was made from, so none is ever out of date.
"""

import io
import json
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photosorter.library.model.columns import COLUMNS, TRAITS
from photosorter.message import Message
from photosorter.store.cache import Cache
from photosorter.store.records import Remembered

WORTH_PACKING = 3000  # files: fewer are read from their rows in a few hundredths of a second
_DIGEST = "V32"


def remembered(cache: Cache, root: str, left_out: Sequence[str]) -> Remembered:
    """As `cache.files_under`."""
    packed = cache.outline(root, _form(left_out))
    return _unpacked(packed) if packed else cache.files_under(root, TRAITS, left_out)


def keep_outline(cache: Cache, root: str, left_out: Sequence[str]) -> None:
    cache.keep_outline(
        root, _form(left_out), lambda: _packed(cache.files_under(root, TRAITS, left_out))
    )


def _form(left_out: Sequence[str]) -> str:
    return json.dumps([1, [str(COLUMNS[name]) for name in TRAITS[:-1]], TRAITS, sorted(left_out)])


def _packed(stored: Remembered) -> bytes:
    rare = {
        "problems": [(place, why.stored()) for place, why in stored.problems.items()],
        "framings": [each for each in enumerate(stored.traits["framings"]) if each[1]],
    }
    arrays: list[NDArray[Any]] = [
        np.frombuffer(json.dumps(rare).encode(), np.uint8),
        np.frombuffer(os.fsencode("\0".join(stored.paths)), np.uint8),
        np.array(stored.stamps, np.int64),
        np.array(stored.read, np.intp),
        np.frombuffer(b"".join(stored.digests), _DIGEST),
        *(np.array(stored.traits[name], COLUMNS[name]) for name in TRAITS[:-1]),
    ]
    file = io.BytesIO()
    for array in arrays:
        np.save(file, array)
    return file.getvalue()


def _unpacked(packed: bytes) -> Remembered:
    file = io.BytesIO(packed)
    notes, paths, stamps, read, digests = (np.load(file) for _ in range(5))
    rare, framings = json.loads(notes.tobytes()), [""] * len(read)
    for place, text in rare["framings"]:
        framings[place] = text
    return Remembered(
        os.fsdecode(paths.tobytes()).split("\0") if len(paths) else [],
        stamps,
        {place: Message.from_stored(why) for place, why in rare["problems"]},
        read,
        digests.tolist(),
        {name: np.load(file) for name in TRAITS[:-1]} | {"framings": framings},
    )
