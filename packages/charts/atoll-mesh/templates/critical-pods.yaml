{{- if ne .Values.cable "none" }}
# GKE admits a pod of this priority only where a quota covers it. This one sets no real limit.
# It counts pods alone, since a quota on CPU or memory would make each pod declare them.
apiVersion: v1
kind: ResourceQuota
metadata: {{- include "atoll-mesh.metadata" (dict "root" . "name" "critical-pods") | nindent 2 }}
spec:
  hard: { pods: 1M }
  scopeSelector:
    matchExpressions:
      - { scopeName: PriorityClass, operator: In, values: [system-node-critical] }
{{- end }}
