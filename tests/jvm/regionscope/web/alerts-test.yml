# For `promtool test rules`. In each group JVM 1 is in trouble, and the others only look so.
rule_files:
  - ../../../../docs/alerts.yml
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'regionscope_findings{pid="1",kind="growth"}', values: '0 1 1'}
      - {series: 'regionscope_holder_growth_bytes_per_second{pid="1",holder="shop.Shop.CARTS"}', values: '900 900 900'}
      - {series: 'regionscope_heap_full_in_seconds{pid="1"}', values: '_ 7200 600'}
      - {series: 'regionscope_findings{pid="2",kind="growth"}', values: '0 0 0'}
      - {series: 'regionscope_holder_growth_bytes_per_second{pid="2",holder="shop.Cache.WARM"}', values: '900 900 900'}
      - {series: 'regionscope_findings{pid="3",kind="growth"}', values: '0 0 1'}
      - {series: 'regionscope_out_of_memory_seen{pid="1"}', values: '0 0 1'}
      - {series: 'regionscope_out_of_memory_seen{pid="2"}', values: '0 0 0'}
    alert_rule_test:
      - {eval_time: 0m, alertname: RegionscopeLeak}
      - eval_time: 2m
        alertname: RegionscopeLeak
        exp_alerts:
          - exp_labels: {pid: '1', holder: shop.Shop.CARTS, severity: warning}
            exp_annotations:
              summary: The live heap of JVM 1 keeps growing, most of all in shop.Shop.CARTS.
              action: regionscope advise 1
          - exp_labels: {pid: '3', kind: growth, severity: warning}
            exp_annotations: {summary: The live heap of JVM 3 keeps growing., action: regionscope advise 3}
      - {eval_time: 1m, alertname: RegionscopeHeapFullSoon}
      - eval_time: 2m
        alertname: RegionscopeHeapFullSoon
        exp_alerts:
          - exp_labels: {pid: '1', severity: critical}
            exp_annotations: {summary: The heap of JVM 1 will be full in 10m 0s., action: regionscope holders 1}
      - eval_time: 2m
        alertname: RegionscopeOutOfMemory
        exp_alerts:
          - exp_labels: {pid: '1', severity: critical}
            exp_annotations: {summary: JVM 1 has thrown an OutOfMemoryError., action: regionscope holders 1}

  - interval: 1m
    input_series:
      - {series: 'regionscope_findings{pid="1",kind="heap-pressure"}', values: '1 1 1 1'}
      - {series: 'regionscope_findings{pid="2",kind="heap-pressure"}', values: '1 0 0 1'}
    alert_rule_test:
      - eval_time: 3m
        alertname: RegionscopeHeapPressure
        exp_alerts:
          - exp_labels: {pid: '1', kind: heap-pressure, severity: critical}
            exp_annotations: {summary: The collector of JVM 1 has too little room., action: regionscope advise 1}

  - interval: 1m
    input_series:
      # Busy, and last measured at the start.
      - {series: 'regionscope_scan_timestamp_seconds{pid="1"}', values: '0+0x300'}
      - {series: 'regionscope_gc_pauses_total{pid="1"}', values: '0+5x300'}
      # Idle throughout.
      - {series: 'regionscope_scan_timestamp_seconds{pid="2"}', values: '0+0x300'}
      - {series: 'regionscope_gc_pauses_total{pid="2"}', values: '7+0x300'}
      # Idle, and has just woken.
      - {series: 'regionscope_scan_timestamp_seconds{pid="3"}', values: '0+0x300'}
      - {series: 'regionscope_gc_pauses_total{pid="3"}', values: '7+0x280 8+5x19'}
      # Busy, and measured each minute, though its very last survey failed.
      - {series: 'regionscope_scan_timestamp_seconds{pid="4"}', values: '0+60x300'}
      - {series: 'regionscope_gc_pauses_total{pid="4"}', values: '0+5x300'}
      - {series: 'regionscope_survey_failing{pid="4"}', values: '1+0x300'}
      # Busy, and no survey ever finishes.
      - {series: 'regionscope_gc_pauses_total{pid="5"}', values: '0+5x300'}
      - {series: 'regionscope_survey_failing{pid="5"}', values: '0+0x200 1+0x99'}
      # Busy, with scan=off.
      - {series: 'regionscope_gc_pauses_total{pid="6"}', values: '0+5x300'}
      - {series: 'regionscope_survey_failing{pid="6"}', values: '0+0x300'}
    alert_rule_test:
      - {eval_time: 170m, alertname: RegionscopeStaleFigures}
      - eval_time: 300m
        alertname: RegionscopeStaleFigures
        exp_alerts:
          - exp_labels: {pid: '1', severity: warning}
            exp_annotations:
              summary: JVM 1 is busy, but its live bytes are old or unknown, so a leak would be missed.
              action: regionscope status 1
          - exp_labels: {pid: '5', severity: warning}
            exp_annotations:
              summary: JVM 5 is busy, but its live bytes are old or unknown, so a leak would be missed.
              action: regionscope status 5

  - interval: 1m
    input_series:
      - {series: 'regionscope_findings{pid="1",kind="thread-leak"}', values: '0 1 1'}
      - {series: 'regionscope_container_used_bytes{pid="1"}', values: '900 970 980'}
      - {series: 'regionscope_container_limit_bytes{pid="1"}', values: '1000 1000 1000'}
      - {series: 'regionscope_findings{pid="2",kind="thread-leak"}', values: '0 0 0'}
      - {series: 'regionscope_findings{pid="2",kind="false-sharing"}', values: '1 1 1'}
      - {series: 'regionscope_container_used_bytes{pid="2"}', values: '900 900 900'}
      - {series: 'regionscope_container_limit_bytes{pid="2"}', values: '1000 1000 1000'}
    alert_rule_test:
      - eval_time: 2m
        alertname: RegionscopeMemoryOutsideHeap
        exp_alerts:
          - exp_labels: {pid: '1', kind: thread-leak, severity: warning}
            exp_annotations:
              summary: 'JVM 1 may run out of memory outside its heap: thread-leak.'
              action: regionscope memory 1
      - eval_time: 2m
        alertname: RegionscopeContainerNearlyFull
        exp_alerts:
          - exp_labels: {pid: '1', severity: critical}
            exp_annotations:
              summary: The container of JVM 1 uses 98% of its memory limit.
              action: regionscope memory 1
