"""What ops watches: the metrics, the Prometheus rules and the Grafana dashboard."""
