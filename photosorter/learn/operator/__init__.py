"""Window operators: learned local transforms, of pixels or of patch descriptors."""
