"""Who may use the console and the API: accounts, OpenID Connect, tokens, sessions and roles."""
