"""Running the feature methods and the learners on the open photos."""
