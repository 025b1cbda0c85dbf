"""Videos, through PyAV. They are streamed, and never held in memory."""
