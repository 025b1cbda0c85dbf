"""The library as the window sees it, and the threads behind it."""
