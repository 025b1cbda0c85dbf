"""What an export writes: copies, ZIPs and galleries."""
