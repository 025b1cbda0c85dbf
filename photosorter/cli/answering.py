"""The commands that need only the catalogue: label and restore."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from photosorter.cli.output import Result, counted, progress, skipped_lines
from photosorter.errors import PhotoSorterError
from photosorter.library.answers import labelling
from photosorter.library.identity import lasting_records
from photosorter.library.runtime import configuration, recovery
from photosorter.store.cache import Cache
from photosorter.store.catalogue import Catalogue
from photosorter.store.records import Marks


def label(arguments: Namespace) -> Result:
    with progress("Reading") as report:
        traces, skipped = labelling.identify(arguments.paths, report)
    photos = {each.digest: each.path for each in traces}
    if not photos:
        nothing = f"There are no photos in {', '.join(arguments.paths)}."
        raise PhotoSorterError(" ".join([nothing, *skipped_lines(skipped[:1])]))
    with (
        closing(recovery.open_catalogue(configuration.catalogue_file())) as catalogue,
        closing(Cache(configuration.cache_folder())) as cache,
    ):
        edit = _edit(arguments, catalogue)
        labelling.introduce(catalogue, cache, traces)
        catalogue.change(photos, lambda _, marks: edit(marks))
        lasting_records.keep_traces(catalogue, cache, photos)
        lasting_records.keep_pictures(catalogue, cache, photos)
        if arguments.never_share:
            labelling.decode_untraceable(catalogue, cache, traces)
    lines = [f"Saved for {counted(len(photos), 'photo')}.", *skipped_lines(skipped)]
    return Result(
        {"photos": len(photos), "skipped": [each._asdict() for each in skipped]}, "\n".join(lines)
    )


def _edit(arguments: Namespace, catalogue: Catalogue) -> Callable[[Marks], Marks]:
    names = arguments.album or [n for n in (arguments.also, arguments.not_in) if n is not None]
    named = frozenset(catalogue.ensure_album(name).id for name in names)
    every = frozenset(album.id for album in catalogue.albums())
    if arguments.album:
        return lambda marks: marks.exactly(named, max(every))
    if arguments.also:
        return lambda marks: marks.also(*named)
    if arguments.not_in or arguments.none:
        return lambda marks: marks.not_in(named or every)
    if arguments.clear:
        return Marks.cleared
    never = arguments.never_share
    return lambda marks: replace(marks, never_share=never, may_share=not never)


def restore(arguments: Namespace) -> Result:
    aside = recovery.restore(configuration.catalogue_file(), empty=arguments.empty)
    done = "Started afresh" if arguments.empty else "Restored the backup"
    return Result({"set_aside": str(aside)}, f"{done}. The old catalogue is kept as {aside}.")
