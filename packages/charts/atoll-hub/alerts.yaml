groups:
  - name: atoll-hub
    rules:
      - alert: AtollClusterUnreachable
        expr: atoll_cluster_reachable == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The hub cannot use {{ $labels.name }}. Run "atollctl get cluster {{ $labels.name }}".
      - alert: AtollMemberTunnelDown
        expr: atoll_cluster_tunnel_up == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: There is no tunnel from {{ $labels.name }} to {{ $labels.remote_cluster }}. Run "atollctl diagnose".
      - alert: AtollReconcileFailing
        expr: increase(atoll_reconciles_total{outcome="failure"}[10m]) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Reconciling a {{ $labels.kind }} keeps failing. Its Ready condition has the cause.
      - alert: AtollChangeFailed
        expr: atoll_resources{reason=~"RolledBack|HelmFailed|ProviderFailed"} > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: A {{ $labels.kind }} is {{ $labels.reason }}, and waits for a person.
      - alert: AtollReplicasEvicted
        expr: sum(increase(atoll_evictions_total[30m])) > 2
        labels: { severity: warning }
        annotations:
          summary: Replicas of the hub keep losing their shards. Look for ones that crash, lack CPU or cannot reach the database.
