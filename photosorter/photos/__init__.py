"""Find the photos in a folder, and decode one to upright sRGB pixels at the size asked for."""
