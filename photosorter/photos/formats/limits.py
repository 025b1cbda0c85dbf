"""How large a picture may be, and how many large ones are decoded at once."""

import threading
from contextlib import AbstractContextManager, nullcontext

from photosorter.message import Message
from photosorter.photos.read import Unreadable

MAX_PIXELS = 250_000_000  # room for a 200 MP phone
# These decoders hold up to 16 bytes a pixel, twice as much as the others.
_LOWER_LIMITS = {"WEBP": 128_000_000, "AVIF": 128_000_000, "RAW": 160_000_000}
# Just above the 50 MP of many phones, whose photos should still use every core.
_HUGE_PIXELS = 52_000_000
_huge_turn = threading.Lock()


def check_size(size: tuple[int, int], kind: str) -> None:
    if size[0] * size[1] > (limit := _LOWER_LIMITS.get(kind, MAX_PIXELS)):
        raise too_large(limit)


def too_large(limit: int = MAX_PIXELS) -> Unreadable:
    return Unreadable(
        Message.tr("larger than the limit of {limit} megapixels", limit=limit // 10**6)
    )


def room_for(pixels: int) -> AbstractContextManager[object]:
    """Inside this, no other thread is decoding a huge picture if this one is."""
    return _huge_turn if pixels > _HUGE_PIXELS else nullcontext()
