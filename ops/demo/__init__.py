"""`claimledger demo`: where it runs, the sample night that it sends, and the summary that it reads back."""
