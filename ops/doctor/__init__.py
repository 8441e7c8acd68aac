"""`claimledger doctor`: one file for each thing that it looks at. It changes nothing."""
