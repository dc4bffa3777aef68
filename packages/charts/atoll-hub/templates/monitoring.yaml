{{- if .Values.monitoring.enabled }}
# A Service of its own, since the portal's may be public and metrics need no sign-in.
apiVersion: v1
kind: Service
metadata:
  name: atoll-portal-metrics
  namespace: {{ .Release.Namespace | quote }}
  labels: { app.kubernetes.io/name: atoll-portal-metrics }
spec:
  clusterIP: None
  selector: { app.kubernetes.io/name: atoll-portal }
  ports:
    - { name: metrics, port: 9464, targetPort: metrics }
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: atoll-hub
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ toJson .Values.monitoring.labels }}
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: atoll-portal-metrics }
  endpoints:
    - port: metrics
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: atoll-hub
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ toJson .Values.monitoring.labels }}
spec: {{- .Files.Get "alerts.yaml" | nindent 2 }}
{{- end }}
