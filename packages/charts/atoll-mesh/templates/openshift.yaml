{{- if and (.Capabilities.APIVersions.Has "security.openshift.io/v1") (ne .Values.cable "none") }}
{{- $role := dict "root" . "name" "node-agents" }}
# Of OpenShift's own constraints, only these allow the host's network, hostPath and NET_ADMIN
# together. The containers do not ask to be privileged.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "atoll-mesh.metadata" $role | nindent 2 }}
rules:
  - apiGroups: [security.openshift.io]
    resources: [securitycontextconstraints]
    resourceNames: [privileged]
    verbs: [use]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "atoll-mesh.metadata" $role | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: atoll-node-agents }
subjects:
  {{- range list "gateway" "route-agent" }}
  - { kind: ServiceAccount, name: atoll-{{ . }}, namespace: {{ $.Release.Namespace | quote }} }
  {{- end }}
{{- end }}
