"""`python -P -m claimledger.ops`, which is how one command starts another."""

from claimledger.ops.cli import main

main()
