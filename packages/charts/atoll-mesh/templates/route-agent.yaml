{{- $agent := dict "root" . "name" "route-agent" "onNode" true "probePort" 4802 "metricsPort" 4806 }}
{{- /* The legacy iptables talks to the kernel through a raw socket. */}}
{{- $_ := set $agent "capabilities" (list "NET_ADMIN" "NET_RAW") }}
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
    spec:
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      serviceAccountName: atoll-route-agent
      hostNetwork: true
      priorityClassName: system-node-critical
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      containers:
        - {{- include "atoll-mesh.container" $agent | nindent 10 }}
          volumeMounts:
            - { name: until-reboot, mountPath: /run/atoll }
            - { name: xtables-lock, mountPath: /run/xtables.lock }
            - { name: cni-results, mountPath: /var/lib/cni/results, readOnly: true }
            - { name: scratch, mountPath: /tmp }
      volumes:
        - { name: until-reboot, hostPath: { path: /run/atoll-routes, type: DirectoryOrCreate } }
        - { name: xtables-lock, hostPath: { path: /run/xtables.lock, type: FileOrCreate } }
        # The container runtime notes here which pod has which address and device.
        - { name: cni-results, hostPath: { path: /var/lib/cni/results, type: DirectoryOrCreate } }
        - { name: scratch, emptyDir: { medium: Memory } }
---
{{- end }}
# These stay with "cable: none", so that an agent that is removed can still find that out.
{{ include "atoll-mesh.account" $agent }}
---
{{ include "atoll-mesh.role" $agent }}
rules:
  - apiGroups: ['']
    resources: [namespaces, nodes, pods]
    verbs: [list, watch]
  - apiGroups: [crd.projectcalico.org, projectcalico.org]
    resources: [blockaffinities]
    verbs: [list, watch]
  - apiGroups: [cilium.io]
    resources: [ciliumnodes]
    verbs: [list, watch]
---
{{ include "atoll-mesh.role" (merge (dict "namespace" .Release.Namespace) $agent) }}
rules:
  - apiGroups: ['']
    resources: [configmaps]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [daemonsets]
    resourceNames: [atoll-route-agent]
    verbs: [get]
