"""From whatever a model or its provider sent to the one answer in it."""
