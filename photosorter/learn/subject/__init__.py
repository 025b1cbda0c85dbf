"""Where an album's subject is in a photo, and the crop that follows."""
