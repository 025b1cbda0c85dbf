import photosorter  # noqa: F401 (before NumPy, so that it limits its threads as in the product)
