"""The ways in which a sentence can contradict a true citation, one a file."""
