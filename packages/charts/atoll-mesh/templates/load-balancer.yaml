{{- if and .Values.loadBalancer.enabled (ne .Values.cable "none") }}
{{- $settings := dict "root" . "name" "load-balancer" }}
# It owns the gateways' Services, so they go with it.
apiVersion: v1
kind: ConfigMap
metadata: {{- include "atoll-mesh.metadata" $settings | nindent 2 }}
data:
  settings.json: {{ omit .Values.loadBalancer "enabled" | toJson | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "atoll-mesh.metadata" $settings | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: atoll-load-balancer }
subjects:
  - { kind: ServiceAccount, name: atoll-gateway, namespace: {{ .Release.Namespace | quote }} }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "atoll-mesh.metadata" $settings | nindent 2 }}
rules:
  - apiGroups: ['']
    resources: [services]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, create, patch, delete]
{{- end }}
