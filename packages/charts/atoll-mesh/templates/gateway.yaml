{{- if ne .Values.cable "none" }}
{{- $agent := dict "root" . "name" "gateway" "onNode" true "probePort" 4801 }}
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
    spec:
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
            - { name: key, mountPath: /var/lib/atoll }
            - { name: control-socket, mountPath: /run/wireguard }
        - {{- include "atoll-mesh.container" (dict "root" . "name" "tunnel-device" "onNode" true) | nindent 10 }}
          volumeMounts:
            - { name: control-socket, mountPath: /run/wireguard }
            - { name: tun, mountPath: /dev/net/tun }
      volumes:
        - { name: broker, secret: { secretName: atoll-broker } }
        - { name: key, hostPath: { path: /var/lib/atoll, type: DirectoryOrCreate } }
        - { name: tun, hostPath: { path: /dev/net/tun, type: CharDevice } }
        - { name: control-socket, emptyDir: {} }
---
{{ include "atoll-mesh.account" $agent }}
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
    resourceNames: [atoll-ranges]
    verbs: [get, list, watch, create, patch]
{{- end }}
