# For docker-compose.yml. Elsewhere, change the targets and keep the jobs' names.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules.yml

scrape_configs:
  - job_name: claimledger-serve
    static_configs:
      - targets: ["serve:8080"]
  - job_name: claimledger-worker
    dns_sd_configs: # one target for each replica
      - names: [worker]
        type: A
        port: 8080
