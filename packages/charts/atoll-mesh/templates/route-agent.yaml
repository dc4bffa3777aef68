{{- if ne .Values.cable "none" }}
{{- $agent := dict "root" . "name" "route-agent" "onNode" true "probePort" 4802 }}
apiVersion: apps/v1
kind: DaemonSet
metadata: {{- include "atoll-mesh.metadata" $agent | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "atoll-mesh.labels" $agent | nindent 6 }}
  template:
    metadata:
      labels: {{- include "atoll-mesh.labels" $agent | nindent 8 }}
    spec:
      serviceAccountName: atoll-route-agent
      hostNetwork: true
      priorityClassName: system-node-critical
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      containers:
        - {{- include "atoll-mesh.container" $agent | nindent 10 }}
---
{{ include "atoll-mesh.account" $agent }}
---
{{ include "atoll-mesh.role" $agent }}
rules:
  - apiGroups: ['']
    resources: [nodes]
    verbs: [list, watch]
---
{{ include "atoll-mesh.role" (merge (dict "namespace" .Release.Namespace) $agent) }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [atoll-gateway]
    verbs: [list, watch]
  - apiGroups: ['']
    resources: [configmaps]
    resourceNames: [atoll-ranges]
    verbs: [list, watch]
{{- end }}
