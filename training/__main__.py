"""Train the parameters in resources/ from a folder of labelled photos. See docs/training.md."""

import argparse
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from photosorter.features.networks import heads
from photosorter.learn.albums import reference
from training.folders import Folders
from training.held_out import Corpus
from training.judges import summarised, with_judges


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("photos", type=Path, help="the labelled photos")
    parser.add_argument("cache", type=Path, help="a folder for the slow steps' results")
    options = parser.parse_args()
    corpus = Corpus(options.photos, options.cache)
    trained = with_judges(Folders(corpus), summarised(corpus)).arrays()
    for file, arrays in ((heads.FILE, corpus.heads[-1].parameters), (reference.FILE, trained)):
        file.write_bytes(save({k: np.ascontiguousarray(v, np.float32) for k, v in arrays.items()}))
        print(f"Wrote {file}")


if __name__ == "__main__":
    main()
