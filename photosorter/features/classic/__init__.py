"""The methods that need no download."""
