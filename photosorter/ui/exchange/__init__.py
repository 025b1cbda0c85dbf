"""The dialogs that bring sorting in and write it to sidecars."""
