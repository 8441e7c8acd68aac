"""How claimledger is run and watched. The command line and the HTTP routes are public; these modules are not."""
