"""Makes the trained parameters in resources/ from a folder of labelled photos."""

import photosorter  # noqa: F401  (before NumPy, to hold its libraries to one thread each)
