# Enough to show whom a cluster takes a caller for.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - level: Metadata
    verbs: [create]
    resources: [{ resources: [configmaps] }]
