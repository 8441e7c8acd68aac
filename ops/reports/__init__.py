"""What `check` and `eval` print for people."""
