"""Videos, through PyAV, which loads on first use. They are streamed, and never held in memory."""

from photosorter.photos.pixels import Pixels
from photosorter.photos.read import opened


def picture_at(path: str, moment: float, side: int) -> Pixels:
    """Upright sRGB, with a long side of at most `side`. Raises `Unreadable`."""
    from photosorter.photos.video.file import open_video
    from photosorter.photos.video.stills import still_at

    with opened(path) as file, open_video(file) as video:
        return still_at(video, moment, side)


def clock(seconds: float) -> str:
    """A length or a moment as players write it, such as 0:07 or 1:02:03."""
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes > 59 else f"{minutes}:{rest:02}"
    )
