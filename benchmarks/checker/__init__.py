"""Judges a chaos run from outside. Of the product it imports only `verify`, as the oracle."""
