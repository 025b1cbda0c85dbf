"""The catalogue and the cache: all SQL."""
