"""Knowing a photo again after its file has moved or changed."""
