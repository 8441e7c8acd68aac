"""A record: its paths, its values, and the part of it that the model is shown."""
