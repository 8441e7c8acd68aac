"""Real Kafka and Redis on this machine, with no Docker and no root, and the supervisor behind `claimledger up`."""
