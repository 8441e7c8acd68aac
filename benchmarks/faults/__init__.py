"""The chaos run: the load, the faults, and the processes that suffer them."""
