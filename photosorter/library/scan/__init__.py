"""Bringing the table and the cache up to date with the folders."""
