"""Makes the trained parameters in resources/ from a folder of labelled photos."""
