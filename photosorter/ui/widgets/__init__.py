"""Controls and drawing that the pages share."""
