"""`claimledger serve`: the JSON API, and the client that commands reach it with."""
