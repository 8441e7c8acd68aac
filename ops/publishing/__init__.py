"""One run from files: `earlier` finds what was declared before, `sending` sends the rest, `waiting` gets the result."""
