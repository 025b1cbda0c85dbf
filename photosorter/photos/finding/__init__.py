"""Which files of a folder are photos, and which of them are one shot."""
