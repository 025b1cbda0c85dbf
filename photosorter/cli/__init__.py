"""The command line. Each command imports what it needs when it runs, so that all start quickly."""

import gc
import json
import os
import sys
import warnings
from collections.abc import Sequence

from photosorter.cli.arguments import parse
from photosorter.cli.output import shown
from photosorter.errors import PhotoSorterError


def run(argv: Sequence[str]) -> int:
    arguments = parse(argv)
    try:
        result = arguments.run(arguments)
    except (PhotoSorterError, OSError) as error:
        print(f"photosorter: {shown(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("photosorter: stopped. Run it again to go on from here.", file=sys.stderr)
        return 130
    if text := json.dumps(result.data) if arguments.json else result.text:
        print(text, flush=True)
    return 0


def main() -> None:
    if not sys.warnoptions:  # a library's notice of a future change is nothing to an owner
        warnings.simplefilter("ignore", FutureWarning)
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")  # a file's name need not be text
    gc.set_threshold(50_000)  # imports and large tables make many objects, and next to no cycles
    try:
        status = run(sys.argv[1:])
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os._exit(1)
    gc.freeze()  # or leaving would search every object for cycles, several times
    sys.exit(status)
