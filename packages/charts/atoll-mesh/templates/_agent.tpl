{{/* These take a dict of `root`, the chart's context, and `name`, the component. */}}

{{- define "atoll-mesh.labels" -}}
app.kubernetes.io/name: atoll-mesh
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .name | quote }}
{{- end }}

{{- define "atoll-mesh.metadata" -}}
name: atoll-{{ .name }}
namespace: {{ .root.Release.Namespace | quote }}
labels: {{- include "atoll-mesh.labels" . | nindent 2 }}
{{- end }}

{{/* With `onNode`, it may change the node's network. Without, it has no privileges at all. */}}
{{- define "atoll-mesh.container" -}}
name: {{ .name | quote }}
image: {{ .root.Values.image | quote }}
imagePullPolicy: IfNotPresent
{{- with .command }}
command: {{ toJson . }}
{{- else }}
args: [{{ .name | quote }}]
{{- end }}
env:
  - { name: ATOLL_CLUSTER, value: {{ .root.Values.clusterName | quote }} }
  - { name: ATOLL_NAMESPACE, value: {{ .root.Release.Namespace | quote }} }
  {{- if .onNode }}
  - { name: ATOLL_NODE, valueFrom: { fieldRef: { fieldPath: spec.nodeName } } }
  - { name: ATOLL_NODE_ADDRESS, valueFrom: { fieldRef: { fieldPath: status.hostIPs } } }
  - { name: ATOLL_PROBE_HOST, value: 127.0.0.1 }
  {{- end }}
  {{- with .probePort }}
  - { name: ATOLL_PROBE_PORT, value: {{ quote . }} }
  {{- end }}
  {{- with .metricsPort }}
  - { name: ATOLL_METRICS_PORT, value: {{ quote . }} }
  {{- end }}
  {{- with .dnsWiring }}
  - { name: ATOLL_DNS_WIRING, value: {{ quote . }} }
  {{- end }}
  {{- with .dnsPort }}
  - { name: ATOLL_DNS_PORT, value: {{ quote . }} }
  {{- end }}
{{- with .metricsPort }}
ports:
  - { name: metrics, containerPort: {{ . }} }
{{- end }}
{{- if .probePort }}
{{- $host := ternary "127.0.0.1" "" (hasKey . "onNode") }}
# It has no liveness probe. None can tell a starved agent from a stuck one, and a restart costs
# more CPU than anything else that an agent does.
readinessProbe:
  httpGet: { path: /readyz, port: {{ .probePort }}, host: {{ quote $host }} }
  periodSeconds: 2
  timeoutSeconds: 5
# A busy node shares its cores by request, and an agent must still get enough to follow a failover.
resources:
  requests: { cpu: 100m, memory: 80Mi }
{{- else if eq .name "tunnel-device" }}
# Where the kernel lacks the cable, every packet passes through it.
resources:
  requests: { cpu: 200m, memory: 96Mi }
{{- else }}
resources:
  requests: { cpu: 10m, memory: 64Mi }
{{- end }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  seccompProfile: { type: RuntimeDefault }
  {{- if .onNode }}
  runAsUser: 0
  # SELinux keeps the usual container type from writing to a hostPath. A node without it ignores this.
  seLinuxOptions: { type: spc_t }
  capabilities: { drop: [ALL], add: {{ toJson (.capabilities | default (list "NET_ADMIN")) }} }
  {{- else }}
  runAsNonRoot: true
  {{- /* OpenShift gives each namespace a range of users, and refuses any other. */}}
  {{- if not (.root.Capabilities.APIVersions.Has "security.openshift.io/v1") }}
  runAsUser: 65532
  runAsGroup: 65532
  {{- end }}
  capabilities: { drop: [ALL] }
  {{- end }}
{{- end }}

{{/* Moves a pod off a dead node after seconds, not the usual five minutes. */}}
{{- define "atoll-mesh.leaveDeadNodes" -}}
{{- range list "not-ready" "unreachable" }}
- { key: node.kubernetes.io/{{ . }}, operator: Exists, effect: NoExecute, tolerationSeconds: 5 }
{{- end }}
{{- end }}

{{/* A watch brings a new token at once, where the mounted file takes a minute or more. */}}
{{- define "atoll-mesh.watchToken" -}}
- apiGroups: ['']
  resources: [secrets]
  resourceNames: [atoll-broker]
  verbs: [list, watch]
{{- end }}

{{- define "atoll-mesh.account" -}}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "atoll-mesh.metadata" . | nindent 2 }}
{{- end }}

{{/* Gives the component's account the rules that follow: in `namespace`, or else everywhere. */}}
{{- define "atoll-mesh.role" -}}
{{- $kind := ternary "Role" "ClusterRole" (hasKey . "namespace") -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: atoll-{{ .name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: atoll-{{ .name }} }
subjects:
  - { kind: ServiceAccount, name: atoll-{{ .name }}, namespace: {{ .root.Release.Namespace | quote }} }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: atoll-{{ .name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
{{- end }}
