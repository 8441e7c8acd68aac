"""Checking a denial from the record's side."""
