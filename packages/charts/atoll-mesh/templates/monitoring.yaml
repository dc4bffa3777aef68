{{- if .Values.monitoring.enabled }}
{{- $service := dict "root" . "name" "metrics" }}
apiVersion: v1
kind: Service
metadata: {{- include "atoll-mesh.metadata" $service | nindent 2 }}
spec:
  clusterIP: None
  # An agent that is not ready has most to tell.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: atoll-mesh
    app.kubernetes.io/instance: {{ .Release.Name | quote }}
  ports:
    - { name: metrics, port: 9464, targetPort: metrics }
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: atoll-mesh
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ toJson .Values.monitoring.labels }}
spec:
  selector:
    matchLabels: {{- include "atoll-mesh.labels" $service | nindent 6 }}
  endpoints:
    - port: metrics
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: atoll-mesh
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ toJson .Values.monitoring.labels }}
spec: {{- .Files.Get "alerts.yaml" | nindent 2 }}
{{- end }}
