"""What every agent shares: the commit order, state in Redis, recovery, and the Faust app that runs them."""
