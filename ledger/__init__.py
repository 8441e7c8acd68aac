"""What is remembered: a ClickHouse projection of every topic."""
