{{- $agent := dict "root" . "name" "dns" "probePort" 8080 "metricsPort" 9464 "dnsPort" 5353 }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "atoll-mesh.metadata" $agent | nindent 2 }}
spec:
  replicas: 2
  selector:
    matchLabels: {{- include "atoll-mesh.labels" $agent | nindent 6 }}
  template:
    metadata:
      labels: {{- include "atoll-mesh.labels" $agent | nindent 8 }}
    spec:
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      serviceAccountName: atoll-dns
      nodeSelector:
        kubernetes.io/os: linux
      tolerations: {{- include "atoll-mesh.leaveDeadNodes" . | trim | nindent 8 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "atoll-mesh.labels" $agent | nindent 14 }}
      containers:
        - {{- include "atoll-mesh.container" $agent | nindent 10 }}
          # Queries go on arriving until every kube-proxy has dropped the pod.
          lifecycle:
            preStop:
              sleep: { seconds: 3 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "atoll-mesh.metadata" $agent | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "atoll-mesh.labels" $agent | nindent 6 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "atoll-mesh.metadata" $agent | nindent 2 }}
spec:
  ipFamilies: [IPv4]
  selector: {{- include "atoll-mesh.labels" $agent | nindent 4 }}
  ports:
    - { name: dns, protocol: UDP, port: 53, targetPort: {{ $agent.dnsPort }} }
    - { name: dns-tcp, protocol: TCP, port: 53, targetPort: {{ $agent.dnsPort }} }
---
{{ include "atoll-mesh.account" $agent }}
---
{{ include "atoll-mesh.role" $agent }}
rules:
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceimports]
    verbs: [list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
