{{- $agent := dict "root" . "name" "gateway" "onNode" true "probePort" 4801 "metricsPort" 4805 }}
{{- if ne .Values.cable "none" }}
apiVersion: apps/v1
kind: DaemonSet
metadata: {{- include "atoll-mesh.metadata" $agent | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "atoll-mesh.labels" $agent | nindent 6 }}
  template:
    metadata:
      labels: {{- include "atoll-mesh.labels" $agent | nindent 8 }}
      annotations:
        atoll.dev/broker-revision: {{ .Values.brokerRevision | quote }}
        prometheus.io/scrape: 'true'
        prometheus.io/port: {{ quote $agent.metricsPort }}
    spec:
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      serviceAccountName: atoll-gateway
      hostNetwork: true
      priorityClassName: system-node-critical
      nodeSelector:
        atoll.dev/gateway: 'true'
      tolerations:
        - operator: Exists
      containers:
        - {{- include "atoll-mesh.container" $agent | nindent 10 }}
          volumeMounts:
            - { name: broker, mountPath: /etc/atoll/broker, readOnly: true }
            - { name: lasting, mountPath: /var/lib/atoll }
            - { name: until-reboot, mountPath: /run/atoll }
            - { name: until-reboot, mountPath: /run/wireguard }
            - { name: scratch, mountPath: /tmp }
      volumes:
        - { name: broker, secret: { secretName: atoll-broker } }
        - { name: lasting, hostPath: { path: /var/lib/atoll, type: DirectoryOrCreate } }
        - { name: until-reboot, hostPath: { path: /run/atoll, type: DirectoryOrCreate } }
        - { name: scratch, emptyDir: { medium: Memory } }
---
{{- end }}
# These stay with "cable: none", so that an agent that is removed can still find that out.
{{ include "atoll-mesh.account" $agent }}
---
{{ include "atoll-mesh.role" $agent }}
rules:
  - apiGroups: ['']
    resources: [nodes]
    verbs: [get, list, watch]
  # To tell pods from other machines, where they share a subnet.
  - apiGroups: ['']
    resources: [pods]
    verbs: [list, watch]
  # To close an endpoint's port while the broker is down.
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
---
{{ include "atoll-mesh.role" (merge (dict "namespace" .Release.Namespace) $agent) }}
rules:
  {{- include "atoll-mesh.watchToken" . | nindent 2 }}
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [atoll-gateway]
    verbs: [get, update]
  # RBAC cannot narrow a POST to one name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: ['']
    resources: [configmaps]
    resourceNames:
      - atoll-network
      {{- range until 16 }}
      - atoll-calls-{{ printf "%x" . }}
      {{- end }}
    verbs: [get, create, patch]
  - apiGroups: ['']
    resources: [configmaps]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [daemonsets]
    resourceNames: [atoll-gateway]
    verbs: [get]
