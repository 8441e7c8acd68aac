# For `promtool test rules`. Each case lists every alert that fires, so one that cries wolf fails it too.
rule_files: [../../../ops/monitoring/rules.yml]
evaluation_interval: 1m
tests:
  - name: a healthy system, with a large backlog that shrinks, is quiet
    interval: 1m
    input_series:
      - &healthy {series: claimledger_ledger_up, values: 1+0x40}
      - {series: 'claimledger_gap_records{pipeline="night"}', values: 0+0x40}
      - {series: 'claimledger_runs{pipeline="night",state="gap"}', values: 1+0x40}
      - {series: 'claimledger_runs{pipeline="night",state="lagging"}', values: 0+0x27 1 1 1 0+0x9}
      - {series: 'claimledger_unacknowledged_runs{pipeline="night",state="failed"}', values: 0+0x40}
      - {series: 'claimledger_consumer_lag_events{consumer="join",topic="records"}', values: 900000-20000x40}
      - {series: 'claimledger_consumer_lag_events{consumer="ledger",topic="records"}', values: 30+0x40}
      - {series: claimledger_ledger_passed_over_events, values: 3+0x40}
      - {series: claimledger_reconciler_overdue, values: 0+0x40}
      - {series: 'up{job="claimledger-worker",instance="a"}', values: 0+0x40}
      - {series: 'up{job="claimledger-worker",instance="b"}', values: 1+0x40}
      - {series: 'claimledger_worker_waiting{instance="b",agent="join"}', values: 0+0x40}
    promql_expr_test:
      - {expr: &firing 'count by (alertname) (ALERTS{alertstate="firing"})', eval_time: 30m, exp_samples: []}

  - name: a gap fires once for two servers, and clears when it is acknowledged
    interval: 1m
    input_series:
      - *healthy
      - {series: 'claimledger_gap_records{pipeline="night",instance="a"}', values: 0 3 3 0}
      - {series: 'claimledger_gap_records{pipeline="night",instance="b"}', values: 0 3 3 0}
    alert_rule_test:
      - alertname: ClaimledgerGap
        eval_time: 1m
        exp_alerts:
          - exp_labels: {pipeline: night, severity: critical}
            exp_annotations: {summary: "Records that night found and nothing judged: 3"}
      - {alertname: ClaimledgerGap, eval_time: 3m}

  - name: each state that needs a person
    interval: 1m
    input_series:
      - *healthy
      - {series: 'claimledger_unacknowledged_runs{pipeline="night",state="failed"}', values: 2+0x10}
      - {series: 'claimledger_unacknowledged_runs{pipeline="day",state="silent"}', values: 1+0x10}
      - {series: 'claimledger_unacknowledged_runs{state="undeclared"}', values: 1+0x10}
      - {series: 'claimledger_runs{pipeline="night",state="lagging"}', values: 1+0x10}
      - {series: claimledger_ledger_passed_over_events, values: 0 1+0x9}
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="ClaimledgerRunFailed"}', value: 1}
          - {labels: '{alertname="ClaimledgerPipelineSilent"}', value: 1}
          - {labels: '{alertname="ClaimledgerRunUndeclared"}', value: 1}
          - {labels: '{alertname="ClaimledgerRunLagging"}', value: 1}
          - {labels: '{alertname="ClaimledgerEventPassedOver"}', value: 1}

  - name: lag that grows, and lag that stands still
    interval: 1m
    input_series:
      - *healthy
      - {series: 'claimledger_consumer_lag_events{consumer="join",topic="records"}', values: 0+500x40}
      - {series: 'claimledger_consumer_lag_events{consumer="ledger",topic="verified"}', values: 5000+0x40}
    promql_expr_test:
      - {expr: *firing, eval_time: 20m, exp_samples: [{labels: '{alertname="ClaimledgerConsumerLag"}', value: 2}]}

  - name: the flag rate jumps only with enough answers, by both measures
    interval: 1m
    input_series:
      - *healthy
      - {series: 'claimledger_recent_answers{procedure="jump",period="week_before",status="verified"}', values: 900+0x20}
      - {series: 'claimledger_recent_answers{procedure="jump",period="week_before",status="requires_investigation"}', values: 100+0x20}
      - {series: 'claimledger_recent_answers{procedure="jump",period="last_hour",status="verified"}', values: 60+0x20}
      - {series: 'claimledger_recent_answers{procedure="jump",period="last_hour",status="requires_investigation"}', values: 40+0x20}
      - {series: 'claimledger_recent_answers{procedure="few",period="week_before",status="verified"}', values: 900+0x20}
      - {series: 'claimledger_recent_answers{procedure="few",period="week_before",status="requires_investigation"}', values: 100+0x20}
      - {series: 'claimledger_recent_answers{procedure="few",period="last_hour",status="verified"}', values: 2+0x20}
      - {series: 'claimledger_recent_answers{procedure="few",period="last_hour",status="requires_investigation"}', values: 8+0x20}
      - {series: 'claimledger_recent_answers{procedure="rare",period="week_before",status="verified"}', values: 990+0x20}
      - {series: 'claimledger_recent_answers{procedure="rare",period="week_before",status="requires_investigation"}', values: 10+0x20}
      - {series: 'claimledger_recent_answers{procedure="rare",period="last_hour",status="verified"}', values: 95+0x20}
      - {series: 'claimledger_recent_answers{procedure="rare",period="last_hour",status="requires_investigation"}', values: 5+0x20}
      - {series: 'claimledger_recent_answers{procedure="high",period="week_before",status="verified"}', values: 500+0x20}
      - {series: 'claimledger_recent_answers{procedure="high",period="week_before",status="requires_investigation"}', values: 500+0x20}
      - {series: 'claimledger_recent_answers{procedure="high",period="last_hour",status="verified"}', values: 38+0x20}
      - {series: 'claimledger_recent_answers{procedure="high",period="last_hour",status="requires_investigation"}', values: 62+0x20}
    alert_rule_test:
      - alertname: ClaimledgerFlagRateJump
        eval_time: 12m
        exp_alerts:
          - exp_labels: {procedure: jump, severity: warning}
            exp_annotations: {summary: "40% of the last hour's answers under jump were flagged"}

  - name: the metrics go missing, or say that the ledger is not written; a restart is forgiven
    interval: 1m
    input_series:
      - {series: claimledger_ledger_up, values: 1 stale 1 1 stale _ _ _ 1 0 0 0 0}
    promql_expr_test:
      - {expr: *firing, eval_time: 1m, exp_samples: []}
      - {expr: *firing, eval_time: 7m, exp_samples: &missing [{labels: '{alertname="ClaimledgerMetricsMissing"}', value: 1}]}
      - {expr: *firing, eval_time: 8m, exp_samples: []}
      - {expr: *firing, eval_time: 12m, exp_samples: *missing}

  - name: metrics that were never there
    interval: 1m
    promql_expr_test:
      - {expr: *firing, eval_time: 3m, exp_samples: *missing}

  - name: workers that are down, and then waiting
    interval: 1m
    input_series:
      - *healthy
      - {series: 'up{job="claimledger-worker",instance="a"}', values: 0+0x4 1+0x9}
      - {series: 'claimledger_worker_waiting{instance="a",agent="join"}', values: _x5 0 1+0x8}
      - {series: claimledger_reconciler_overdue, values: 1+0x4 0+0x9}
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="ClaimledgerNoWorker"}', value: 1}
          - {labels: '{alertname="ClaimledgerReconcilerOverdue"}', value: 1}
      - {expr: *firing, eval_time: 5m, exp_samples: []}
      - {expr: *firing, eval_time: 9m, exp_samples: [{labels: '{alertname="ClaimledgerNoWorker"}', value: 1}]}
