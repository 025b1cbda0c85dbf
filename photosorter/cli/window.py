"""Opening the window, which is the only command that imports Qt."""

import os
from argparse import Namespace
from typing import NoReturn

from photosorter.errors import PhotoSorterError
from photosorter.ui.shell.preflight import check_desktop


def window(arguments: Namespace) -> NoReturn:
    for folder in arguments.folders:
        if not os.path.isdir(folder):
            raise PhotoSorterError(f"{folder} is neither a folder nor a command (see --help).")
    check_desktop()
    from photosorter.features import DEFAULT
    from photosorter.library.analysis.analyser import adopt_weights
    from photosorter.ui.shell.app import run

    if arguments.weights:
        adopt_weights(arguments.features or DEFAULT, arguments.weights)
    run(arguments.folders, arguments.features)
