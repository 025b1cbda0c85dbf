"""Sorting that comes in from folders and keywords, and goes out as sidecars."""
