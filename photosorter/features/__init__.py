"""Pixels to a vector. A new method is one file and one entry in this table."""

from photosorter.features.cnn import CNN
from photosorter.features.codebook import CODEBOOK
from photosorter.features.network import NETWORK
from photosorter.features.pixels import PIXELS
from photosorter.features.surf import SURF

METHODS = {method.name: method for method in (NETWORK, CNN, CODEBOOK, SURF, PIXELS)}
DEFAULT = NETWORK.name
