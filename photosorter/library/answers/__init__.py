"""The route by which answers and albums change."""
