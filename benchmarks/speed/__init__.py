"""The programs that `bench.py` compares, and how each is measured."""
