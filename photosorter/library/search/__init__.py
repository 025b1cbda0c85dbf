"""Finding photos by typing: in their names, and in what they show."""
