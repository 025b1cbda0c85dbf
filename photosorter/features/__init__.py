"""Pixels to a vector. A new method is one file and one entry in this table."""

from photosorter.features.network import NETWORK

METHODS = {method.name: method for method in (NETWORK,)}
DEFAULT = NETWORK.name
