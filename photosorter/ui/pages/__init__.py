"""The pages that show photos and take answers."""
