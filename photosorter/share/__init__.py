"""Plan an export, render copies, and write folders, ZIPs and galleries."""
