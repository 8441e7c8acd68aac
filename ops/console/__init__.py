"""The review console: pages rendered on the server, with no build step and nothing loaded from other hosts."""
