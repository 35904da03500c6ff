# Prometheus alert rules for `regionscope serve --metrics`. metrics.md explains them.
groups:
  - name: regionscope
    rules:
      # The agent has already waited for the rise to last, so there is no `for`.
      - alert: RegionscopeLeak
        expr: |
          (regionscope_holder_growth_bytes_per_second and ignoring (holder, kind) regionscope_findings{kind="growth"} > 0)
          or ignoring (holder, kind) regionscope_findings{kind="growth"} > 0
        labels:
          severity: warning
        annotations:
          summary: 'The live heap of JVM {{ $labels.pid }} keeps growing{{ with $labels.holder }}, most of all in {{ . }}{{ end }}.'
          action: 'regionscope advise {{ $labels.pid }}'

      - alert: RegionscopeHeapFullSoon
        expr: regionscope_heap_full_in_seconds < 3600
        labels:
          severity: critical
        annotations:
          summary: 'The heap of JVM {{ $labels.pid }} will be full in {{ $value | humanizeDuration }}.'
          action: 'regionscope holders {{ $labels.pid }}'

      - alert: RegionscopeHeapPressure
        expr: regionscope_findings{kind="heap-pressure"} > 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: 'The collector of JVM {{ $labels.pid }} has too little room.'
          action: 'regionscope advise {{ $labels.pid }}'

      - alert: RegionscopeMemoryOutsideHeap
        expr: regionscope_findings{kind=~"container-limit|direct-memory|metaspace|thread-leak|native-growth"} > 0
        labels:
          severity: warning
        annotations:
          summary: 'JVM {{ $labels.pid }} may run out of memory outside its heap: {{ $labels.kind }}.'
          action: 'regionscope memory {{ $labels.pid }}'

      - alert: RegionscopeContainerNearlyFull
        expr: regionscope_container_used_bytes / regionscope_container_limit_bytes > 0.95
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'The container of JVM {{ $labels.pid }} uses {{ $value | humanizePercentage }} of its memory limit.'
          action: 'regionscope memory {{ $labels.pid }}'

      - alert: RegionscopeOutOfMemory
        expr: regionscope_out_of_memory_seen == 1
        labels:
          severity: critical
        annotations:
          summary: 'JVM {{ $labels.pid }} has thrown an OutOfMemoryError.'
          action: 'regionscope holders {{ $labels.pid }}'

      # An idle JVM is not surveyed again, and its old figures are still right. So only one that collects counts,
      # and `for` leaves one that has just woken the time for a survey.
      - alert: RegionscopeStaleFigures
        expr: |
          (
            time() - regionscope_scan_timestamp_seconds > 3 * 3600
            or regionscope_survey_failing == 1 unless regionscope_scan_timestamp_seconds
          )
          and increase(regionscope_gc_pauses_total[15m]) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: 'JVM {{ $labels.pid }} is busy, but its live bytes are old or unknown, so a leak would be missed.'
          action: 'regionscope status {{ $labels.pid }}'
