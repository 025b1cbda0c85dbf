"""Workers, progress, settings, and surviving crashes."""
