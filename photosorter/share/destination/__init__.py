"""The folders that exports write to, and the record of what is in them."""
