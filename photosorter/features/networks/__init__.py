"""The methods that run a pretrained network."""
