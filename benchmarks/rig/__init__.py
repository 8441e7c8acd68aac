"""What the benchmark and the chaos run share: the workload, its encoding, and services of their own."""
