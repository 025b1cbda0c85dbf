"""What is known of the open photos, in memory."""
