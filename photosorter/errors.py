"""The failures that an owner is told about."""


class PhotoSorterError(Exception):
    """Something the owner can act on. The message is one plain line that names the cause."""


class Cancelled(Exception):
    """The owner stopped the work."""
