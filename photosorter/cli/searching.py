"""The search command, and getting the search model for the commands that need it."""

import sys
from argparse import Namespace

import numpy as np

from photosorter.cli.answering import existing_album
from photosorter.cli.opening import opened
from photosorter.cli.output import Result, phases, shown
from photosorter.errors import PhotoSorterError
from photosorter.features.weights import WeightsUnavailable
from photosorter.library.model.query import Query, matching
from photosorter.library.search import model
from photosorter.library.search.names import only_a_name
from photosorter.library.search.setting import Setting
from photosorter.store.album_rows import valid_text

NEEDED = (
    "Searching what photos show needs SigLIP, which understands English: one download of "
    f"{model.SIZE / 1e6:.0f} MB from huggingface.co."
)


def search(arguments: Namespace) -> Result:
    if not (text := valid_text(arguments.text)):
        raise PhotoSorterError("There is nothing to search for.")
    with opened(arguments) as (library, progress):
        albums = tuple(existing_album(library.catalogue, name).id for name in arguments.album)
        library.scan(progress)  # a folder that is not there is refused before any download
        pictures = not (arguments.names_only or only_a_name(text)) and get_model(arguments)
        sorting, finder = library.learn(progress), library.finder
        query = Query(
            albums=albums or None,
            since=arguments.since,
            until=arguments.until,
            favourites=arguments.favourites,
        )
        among, odds = matching(library.table, sorting, query), None
        if pictures and arguments.quick:
            for each in finder.explore(finder.words.vector(text), among, progress, afresh=True):
                odds = each
        elif pictures:
            finder.index(progress)
        found = finder.find(text, sorting, library.folders, pictures=pictures, log_odds=odds)
        rows = np.flatnonzero(among & found.matches(len(among)))
        paths = (library.relative(library.table.paths[row]) for row in rows)
        scores = (round(score, 4) for score in found.scores[rows].tolist())
        listed = sorted(zip(scores, paths, strict=True), key=lambda each: (-each[0], each[1]))
    listed = listed[: arguments.n]
    return Result(
        {"photos": [{"path": path, "score": s} for s, path in listed], "pictures": pictures},
        "\n".join(f"{score:.3f}  {shown(path)}" for score, path in listed) or "No photo matches.",
    )


def get_model(arguments: Namespace) -> bool:
    """Whether the search model is at hand, after asking for it if need be."""
    if arguments.search_weights:
        model.adopt(arguments.search_weights)
    if model.at_hand():
        return True
    if arguments.download or _agrees():
        try:
            with phases() as progress:
                model.download(progress)
        except WeightsUnavailable as error:
            _say(shown(str(error)))
        else:
            return True
    _say(
        "Without the search model only names are searched, and descriptions wait. "
        "Get it with --download, or from a folder with --search-weights."
    )
    return False


def _agrees() -> bool:
    if Setting.load() is Setting.DECLINED:
        return False
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        _say(f"{NEEDED} Downloading it now.")  # a script asked for a search, and nobody can answer
        return True
    print(f"{NEEDED} Download it? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() in ("y", "yes"):
        return True
    Setting.DECLINED.save()
    return False


def _say(text: str) -> None:
    print(f"photosorter: {text}", file=sys.stderr)
