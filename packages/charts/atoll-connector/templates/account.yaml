apiVersion: v1
kind: ServiceAccount
metadata:
  name: atoll-connector
  namespace: {{ .Release.Namespace | quote }}
{{- if .Values.joinToken }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: atoll-connector-join
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin }
subjects:
  - { kind: ServiceAccount, name: atoll-connector, namespace: {{ .Release.Namespace | quote }} }
{{- end }}
