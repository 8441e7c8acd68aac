# What to do about each alert is in docs/operating.md. The jobs are named as in prometheus.yml.
# `max by` keeps one alert for one problem when several `serve` processes share a ClickHouse server.
groups:
  - name: claimledger
    rules:
      # The reconciler says gap, failed, silent or undeclared only once it is certain, so these four do not wait.
      - alert: ClaimledgerGap
        expr: max by (pipeline) (claimledger_gap_records) > 0
        labels: {severity: critical}
        annotations:
          summary: "Records that {{ $labels.pipeline }} found and nothing judged: {{ $value }}"
      - alert: ClaimledgerRunFailed
        expr: max by (pipeline) (claimledger_unacknowledged_runs{state="failed"}) > 0
        labels: {severity: critical}
        annotations:
          summary: "Failed runs of {{ $labels.pipeline }}: {{ $value }}"
      - alert: ClaimledgerPipelineSilent
        expr: max by (pipeline) (claimledger_unacknowledged_runs{state="silent"}) > 0
        labels: {severity: critical}
        annotations:
          summary: "A run of {{ $labels.pipeline }} was due, and none came"
      - alert: ClaimledgerRunUndeclared
        expr: max(claimledger_unacknowledged_runs{state="undeclared"}) > 0
        labels: {severity: warning}
        annotations:
          summary: "Runs that sent records and no run event: {{ $value }}"

      - alert: ClaimledgerRunLagging
        expr: max by (pipeline) (claimledger_runs{state="lagging"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The workers have not reached the deadline of a run of {{ $labels.pipeline }}"
      # A large run is a backlog, which shrinks. Lag is a backlog that does not.
      - alert: ClaimledgerConsumerLag
        expr: |
          sum by (consumer) (max by (consumer, topic) (min_over_time(claimledger_consumer_lag_events[10m]))) > 1000
          and sum by (consumer) (max by (consumer, topic) (deriv(claimledger_consumer_lag_events[10m]))) > -0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.consumer }} is behind, and is not catching up"

      # The last hour's share of flagged answers is half as much again as the week's, and 10 points above it.
      - record: claimledger:flag_rate
        expr: |
          max by (procedure, period) (claimledger_recent_answers{status="requires_investigation"})
          / (sum by (procedure, period) (max by (procedure, period, status) (claimledger_recent_answers)) >= 50)
      - alert: ClaimledgerFlagRateJump
        expr: |
          claimledger:flag_rate{period="last_hour"} > on (procedure) 1.5 * claimledger:flag_rate{period="week_before"}
          and on (procedure)
          claimledger:flag_rate{period="last_hour"} > on (procedure) 0.1 + claimledger:flag_rate{period="week_before"}
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the last hour's answers under {{ $labels.procedure }} were flagged"

      # While one of the next three fires, the quiet of the others means nothing.
      - alert: ClaimledgerMetricsMissing
        expr: absent(claimledger_ledger_up == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "serve is down or cannot write the ledger, so a gap would go unseen"
      - alert: ClaimledgerReconcilerOverdue
        expr: max(claimledger_reconciler_overdue) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The reconciler has stopped reporting, so a gap would go unseen"
      - alert: ClaimledgerNoWorker
        expr: |
          max(up{job="claimledger-worker"}) == 0
          or min(max by (instance) (claimledger_worker_waiting)) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Every worker is down, or is waiting for a service"

      - alert: ClaimledgerEventPassedOver
        expr: max(claimledger_ledger_passed_over_events) > max(min_over_time(claimledger_ledger_passed_over_events[1d]))
        labels: {severity: warning}
        annotations:
          summary: "The ledger could not store an event"
