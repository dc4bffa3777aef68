{{- $agent := dict "root" . "name" "leave" }}
apiVersion: batch/v1
kind: Job
metadata: {{- include "atoll-mesh.metadata" $agent | nindent 2 }}
  annotations:
    helm.sh/hook: pre-delete
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 3
  activeDeadlineSeconds: 120
  template:
    metadata:
      labels: {{- include "atoll-mesh.labels" $agent | nindent 8 }}
    spec:
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      serviceAccountName: atoll-leave
      restartPolicy: Never
      nodeSelector:
        kubernetes.io/os: linux
      containers:
        - {{- include "atoll-mesh.container" $agent | nindent 10 }}
---
{{ include "atoll-mesh.account" $agent }}
---
{{ include "atoll-mesh.role" $agent }}
rules:
  - apiGroups: ['']
    resources: [services]
    verbs: [get, list, delete]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, delete]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceimports]
    verbs: [list, delete]
  - apiGroups: [operator.openshift.io]
    resources: [dnses]
    resourceNames: [default]
    verbs: [get, patch]
---
{{ include "atoll-mesh.role" (merge (dict "namespace" .Release.Namespace) $agent) }}
rules:
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [atoll-discovery]
    verbs: [delete]
  - apiGroups: [apps]
    resources: [daemonsets]
    resourceNames: [atoll-gateway, atoll-route-agent, atoll-tunnel-device]
    verbs: [delete]
  - apiGroups: ['']
    resources: [pods]
    verbs: [list]
---
{{ include "atoll-mesh.role" (merge (dict "namespace" "kube-system") $agent) }}
rules:
  - apiGroups: ['']
    resources: [configmaps]
    resourceNames: [coredns, coredns-custom, kube-dns]
    verbs: [get, patch]
  - apiGroups: [helm.cattle.io]
    resources: [helmchartconfigs]
    resourceNames: [rke2-coredns]
    verbs: [get, patch]
