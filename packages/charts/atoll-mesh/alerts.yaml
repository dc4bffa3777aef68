groups:
  - name: atoll-mesh
    rules:
      - alert: AtollTunnelDown
        expr: atoll_connection_up == 0 and on (instance) atoll_gateway_active == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The active gateway has no tunnel to {{ $labels.remote_cluster }}. Run "atollctl diagnose".
      - alert: AtollNoActiveGateway
        expr: max by (namespace, job) (atoll_gateway_active) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No gateway of this cluster is active. Run "atollctl diagnose".
      - alert: AtollAgentFailing
        expr: atoll_agent_ready == 0 or increase(atoll_agent_failures_total[5m]) > 10
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The agent {{ $labels.pod }} keeps failing. Its log has the cause.
