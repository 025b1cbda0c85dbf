"""OpenCV, without threads of its own. Everything imports it from here."""

import cv2

__all__ = ["cv2"]

# The worker pool is the only source of parallelism. On Windows no environment variable says so.
cv2.setNumThreads(0)
