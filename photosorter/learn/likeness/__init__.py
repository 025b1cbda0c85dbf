"""Photos that look alike: neighbours, groups and bursts."""
