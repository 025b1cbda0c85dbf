"""The commands and their options."""

import argparse
from collections.abc import Callable, Sequence
from datetime import date
from importlib import import_module
from keyword import iskeyword
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from photosorter import __version__
from photosorter.cli import operator
from photosorter.cli.output import Result
from photosorter.features import DEFAULT, METHODS
from photosorter.store.records import KINDS

Number = TypeVar("Number", int, float)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def _between(kind: Callable[[str], Number], low: Number, high: Number) -> Callable[[str], Number]:
    def number(text: str) -> Number:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low:,} to {high:,}")
        return value

    return number


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text} is not a date such as 2026-12-31") from None


def _lazily(module: str, function: str) -> Callable[[argparse.Namespace], Result]:
    return lambda arguments: getattr(import_module(f"photosorter.cli.{module}"), function)(
        arguments
    )


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser: argparse.ArgumentParser = Parser(
        prog="photosorter",
        usage="%(prog)s [FOLDER ...]\n       %(prog)s COMMAND ...",
        description="Sort photos into albums from a few examples. The first form opens the window.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="photosorter")
    shared = Parser(add_help=False)
    shared.add_argument("--json", action="store_true", help="print one JSON object")
    method = Parser(add_help=False)
    method.add_argument(
        "--features", metavar="METHOD", help=f"one of {', '.join(METHODS)}; by default {DEFAULT}"
    )
    method.add_argument(
        "--weights", metavar="FOLDER", help="take the network's weights from here, not the internet"
    )

    def command(
        module: str, name: str, about: str | None, *more: Parser
    ) -> argparse.ArgumentParser:
        listed: dict[str, Any] = {"help": about} if about else {}
        added = commands.add_parser(name, description=about, parents=[shared, *more], **listed)
        added.set_defaults(run=_lazily(module, f"{name}_" if iskeyword(name) else name))
        return added

    count = _between(int, 1, 1_000_000)
    scan = command("sorting", "scan", "find and analyse a folder's photos", method)
    _add_label(command("answering", "label", "answer for photos, or for whole folders"))
    _add_album(command("answering", "album", "make, change or delete an album"))
    command("albums", "albums", "list the albums", method)
    sort = command("sorting", "sort", "list each photo's albums", method)
    ask = command("sorting", "ask", "list the photos that are most useful to answer", method)
    ask.add_argument("-n", type=count, default=5, help="how many (5)")
    export = command("exporting", "export", "write the albums, ready to send", method)
    similar = command("sorting", "similar", "list the photos most like one", method)
    similar.add_argument("photo", metavar="PHOTO")
    similar.add_argument("-n", type=count, default=10, help="at most this many (10)")
    similar.add_argument(
        "--within", type=_between(float, 0, 2), metavar="DISTANCE", help="0 is the same, 2 opposite"
    )
    similar.add_argument("--reduce", metavar="CODE", help="none, pca, ica, nmf or autoencoder")
    search = command("searching", "search", "find photos by typing, in English", method)
    _add_search(search)
    bring = command("exchanging", "import", "turn folders and keywords into answers, or list them")
    many: dict[str, Any] = {"action": "append", "default": []}
    bring.add_argument("--folder", dest="subfolder", **many, help="an album of this folder")
    bring.add_argument("--keyword", metavar="K", **many, help="an album of this keyword")
    tag = command("exchanging", "tag", "write albums and favourites to XMP sidecars", method)
    tag.add_argument("--dry-run", action="store_true", help="only say what would happen")
    for each in (scan, sort, ask, export, similar, search, bring, tag):
        each.add_argument("folder", metavar="FOLDER")
    _add_export(export)
    _add_evaluate(command("evaluating", "evaluate", "measure accuracy on sorted photos", method))
    operator.add(commands, shared)
    restore = command("answering", "restore", "go back to the catalogue's backup")
    restore.add_argument("--empty", action="store_true", help="start with no albums or answers")
    command("sorting", "probe", None).add_argument("photo")  # see library/runtime/crash_guard.py
    window = command("window", "window", None, method)
    window.add_argument("folders", nargs="*", metavar="FOLDER")

    is_command = argv and argv[0] in (*commands.choices, "-h", "--help", "--version")
    return parser.parse_args(argv if is_command else ["window", *argv])


def _add_label(label: argparse.ArgumentParser) -> None:
    label.add_argument("paths", nargs="+", metavar="PATH")
    how = label.add_mutually_exclusive_group(required=True)
    how.add_argument("--album", action="append", metavar="A", help="in exactly these albums")
    how.add_argument("--also", metavar="A", help="in this album too")
    how.add_argument("--not", dest="not_in", metavar="A", help="not in this album")
    how.add_argument("--none", action="store_true", help="in none of the existing albums")
    how.add_argument("--clear", action="store_true", help="forget the answers")
    how.add_argument("--never-share", action="store_true", help="keep out of every export")
    how.add_argument("--may-share", action="store_true", help="take that back, or free a twin")
    how.add_argument("--favourite", action="store_true", help="first when only the best are sent")
    how.add_argument("--not-favourite", action="store_true", help="even with five stars")
    how.add_argument("--rotate", type=int, choices=(90, 180, 270), help="degrees clockwise")


def _add_album(album: argparse.ArgumentParser) -> None:
    add = album.add_argument
    add("name", metavar="NAME")
    add("--rename", metavar="NEW", help="give it another name")
    place = album.add_mutually_exclusive_group().add_argument
    place("--inside", metavar="A", help="its photos are in this album too")
    place("--top", action="store_true", help="inside no other album")
    add("--particular", action=argparse.BooleanOptionalAction, help="it holds one particular pet")
    holds = album.add_mutually_exclusive_group().add_argument
    holds("--kind", choices=[kind or "auto" for kind in KINDS], help="what it holds unasked")
    holds("--describe", metavar="TEXT", help="it holds what fits these English words")
    add("--delete", action="store_true", help="delete the album, and no photo")
    _add_search_model(album)


def _add_search(search: argparse.ArgumentParser) -> None:
    add = search.add_argument
    add("text", metavar="TEXT", help="what a photo shows, or words of its names")
    add("-n", type=_between(int, 1, 1_000_000), help="at most this many (all that match)")
    add("--album", action="append", default=[], metavar="A", help="only in these albums")
    add("--since", type=_day, metavar="DATE", help="taken on this day or later")
    add("--until", type=_day, metavar="DATE", help="taken on this day or earlier")
    add("--favourites", action="store_true", help="only favourites")
    how = search.add_mutually_exclusive_group().add_argument
    how("--quick", action="store_true", help="look only at the likeliest photos")
    how("--names-only", action="store_true", help="only names of files, folders and albums")
    _add_search_model(search)


def _add_search_model(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group().add_argument
    source("--download", action="store_true", help="get the 813 MB search model without asking")
    source("--search-weights", metavar="FOLDER", help="take the search model from here")


def _add_export(export: argparse.ArgumentParser) -> None:
    export.add_argument("destination", type=Path, metavar="DEST")
    export.add_argument("--dry-run", action="store_true", help="only say what would happen")
    export.add_argument(
        "--for", dest="friend", metavar="FRIEND", help="use and remember their albums and form"
    )
    what = export.add_argument_group("what to send").add_argument
    what("--album", action="append", metavar="A", help="only these albums")
    what("--only", action="append", metavar="PATH", help="only these photos or subfolders")
    what("--since", type=_day, metavar="DATE", help="taken on this day or later")
    what("--until", type=_day, metavar="DATE", help="taken on this day or earlier")
    what("--favourites", action="store_true", help="only favourites")
    what("--new", action="store_true", help="only what was never sent, as a dated batch")
    what("--best", type=_between(int, 1, 10_000), metavar="N", help="favourites, then the sharpest")
    what("--best-of-bursts", action="store_true", help="the sharpest shot of each burst")
    what("--exclusive", action="store_true", help="leave out photos that are in another album too")
    what("--unsure", action="store_true", help="include unsure photos")
    what("--videos", action="store_true", help="include videos, whole and with their sound")
    # These are None unless given, which leaves a friend's usual choice.
    people: dict[str, Any] = {"dest": "without_people", "default": None}
    what("--without-people", action="store_true", help="leave out photos with people", **people)
    what("--with-people", action="store_false", help="take that back for a friend", **people)
    form = export.add_argument_group("how to send it")
    size = form.add_mutually_exclusive_group().add_argument
    size("--preset", choices=("share", "small", "full", "originals"), help="(share)")
    size("--size", type=_between(int, 16, 65_000), metavar="PX", help="on the long side (2048)")
    size("--originals", action="store_true", help="exact copies, WITH their location data")
    form.add_argument("--crop", choices=("free", "square", "4:5", "none"), help="to the subject")
    for switch, about in {
        "--numbered": "neutral names: Photo 0001.jpg",
        "--date": "the capture date, which is kept unless left out",
        "--zip": "also one ZIP an album",
        "--mail": "ZIPs, in parts that mail accepts",
        "--gallery": "also an index.html an album",
        "--book": "also a PDF photo book an album",
    }.items():
        form.add_argument(switch, action=argparse.BooleanOptionalAction, help=about)


def _add_evaluate(evaluate: argparse.ArgumentParser) -> None:
    evaluate.add_argument("folder", type=Path, metavar="LABELLED", help="one subfolder an album")
    given = evaluate.add_mutually_exclusive_group(required=True).add_argument
    given("--train", type=_between(float, 0, 1), metavar="SHARE", help="answer this share")
    given("--clicks", type=_between(int, 1, 1_000_000), metavar="N", help="answer N an album")
    evaluate.add_argument("--learner", choices=("auto", "logistic", "means"), default="auto")
    evaluate.add_argument("--seed", type=_between(int, 0, 2**32), default=0, metavar="N")
    evaluate.add_argument("--plot", type=Path, metavar="FILE", help="draw the scores, as a PNG")
