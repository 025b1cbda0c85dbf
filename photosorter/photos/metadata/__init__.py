"""What other programs have noted about a photo, inside its file or beside it."""
