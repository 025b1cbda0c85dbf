"""Pixels to a vector. A new method is one file and one entry in this table."""

from photosorter.features.classic.codebook import CODEBOOK
from photosorter.features.classic.pixels import PIXELS
from photosorter.features.classic.surf import SURF
from photosorter.features.networks.cnn import CNN
from photosorter.features.networks.network import NETWORK

METHODS = {method.name: method for method in (NETWORK, CNN, CODEBOOK, SURF, PIXELS)}
DEFAULT = NETWORK.name
