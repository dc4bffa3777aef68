{{- $agent := dict "root" . "name" "discovery" "probePort" 8080 "metricsPort" 9464 "dnsWiring" .Values.dnsWiring }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "atoll-mesh.metadata" $agent | nindent 2 }}
spec:
  # One writer at a time. While it is down, imports and DNS stay as they are.
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels: {{- include "atoll-mesh.labels" $agent | nindent 6 }}
  template:
    metadata:
      labels: {{- include "atoll-mesh.labels" $agent | nindent 8 }}
      annotations:
        atoll.dev/broker-revision: {{ .Values.brokerRevision | quote }}
    spec:
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      serviceAccountName: atoll-discovery
      nodeSelector:
        kubernetes.io/os: linux
      tolerations: {{- include "atoll-mesh.leaveDeadNodes" . | trim | nindent 8 }}
      containers:
        - {{- include "atoll-mesh.container" $agent | nindent 10 }}
          volumeMounts:
            - { name: broker, mountPath: /etc/atoll/broker, readOnly: true }
      volumes:
        - { name: broker, secret: { secretName: atoll-broker } }
---
{{ include "atoll-mesh.account" $agent }}
---
{{ include "atoll-mesh.role" $agent }}
rules:
  - apiGroups: ['']
    resources: [namespaces, nodes]
    verbs: [list, watch]
  - apiGroups: ['']
    resources: [services]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceimports]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceexports]
    verbs: [list, watch]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceexports/status, serviceimports/status]
    verbs: [patch]
  - apiGroups: [operator.openshift.io]
    resources: [dnses]
    resourceNames: [default]
    verbs: [list, watch, patch]
---
{{ include "atoll-mesh.role" (merge (dict "namespace" "kube-system") $agent) }}
rules:
  - apiGroups: ['']
    resources: [configmaps]
    resourceNames: [coredns, coredns-custom, kube-dns]
    verbs: [list, watch, create, patch]
  - apiGroups: ['']
    resources: [configmaps]
    resourceNames: [node-local-dns, rke2-coredns-rke2-coredns]
    verbs: [list, watch]
  - apiGroups: [helm.cattle.io]
    resources: [helmcharts]
    resourceNames: [rke2-coredns]
    verbs: [list, watch]
  - apiGroups: [helm.cattle.io]
    resources: [helmchartconfigs]
    resourceNames: [rke2-coredns]
    verbs: [list, watch, create, patch]
---
{{ include "atoll-mesh.role" (merge (dict "namespace" .Release.Namespace) $agent) }}
rules:
  {{- include "atoll-mesh.watchToken" . | nindent 2 }}
  - apiGroups: ['']
    resources: [configmaps, pods]
    verbs: [list, watch]
