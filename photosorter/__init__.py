"""Photo Sorter: click a few examples, get albums that are ready to send to friends."""

import os

__version__ = "0.2.0"

# These libraries read their settings once, on import, so they are set before any can load.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
# The worker pool is the only source of parallelism: threads under it would fight for its cores.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
