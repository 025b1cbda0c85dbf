"""The `albums` command. Where an album lies can follow from its examples, so it looks at them."""

from argparse import Namespace

from photosorter.cli.answering import album_facts, album_line
from photosorter.cli.opening import method
from photosorter.cli.output import Result
from photosorter.library.core import Library


def albums(arguments: Namespace) -> Result:
    with method(arguments) as (name, progress), Library(features=name) as library:
        library.scan(progress)
        library.scanner.gather_examples(progress)
        library.learner.learn(library.catalogue.albums())
        sorting = library.sorting()
    every = sorting.albums
    listed = [album_facts(each, sorting.inside.get(each.id), every) for each in every]
    return Result({"albums": listed}, "\n".join(map(album_line, listed)))
