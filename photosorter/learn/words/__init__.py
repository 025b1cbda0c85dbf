"""From the search model's log odds to results: where matches stop, and where to look next."""
