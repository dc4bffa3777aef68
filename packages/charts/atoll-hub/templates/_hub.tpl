{{/* The name is not atoll-hub, which is that of the account that the hub makes on each cluster. */}}
{{- define "atoll-hub.metadata" -}}
name: atoll-portal
namespace: {{ .Release.Namespace | quote }}
labels: { app.kubernetes.io/name: atoll-portal }
{{- end }}

{{- define "atoll-hub.secretName" -}}
{{ .Values.existingSecret | default "atoll-portal" | quote }}
{{- end }}

{{- define "atoll-hub.unprivileged" -}}
readOnlyRootFilesystem: true
allowPrivilegeEscalation: false
runAsNonRoot: true
seccompProfile: { type: RuntimeDefault }
capabilities: { drop: [ALL] }
{{- end }}

{{- define "atoll-hub.config" -}}
{{- $baseUrl := trimSuffix "/" .Values.baseUrl }}
app:
  baseUrl: {{ quote $baseUrl }}
backend:
  baseUrl: {{ quote $baseUrl }}
  listen: { host: 0.0.0.0, port: 7007 }
  {{- if hasPrefix "http://" $baseUrl }}
  csp: { upgrade-insecure-requests: false }
  {{- end }}
  database:
    client: pg
    connection:
      directory: null
      host: {{ .Values.postgres.host | default "atoll-postgres" | quote }}
      port: {{ .Values.postgres.port }}
      user: {{ .Values.postgres.user | quote }}
      password: ${POSTGRES_PASSWORD}
  auth:
    externalAccess:
      - type: static
        options: { token: '${ATOLL_ADMIN_TOKEN}', subject: atoll-admin }
auth:
  environment: production
  session: { secret: '${AUTH_SESSION_SECRET}' }
  {{- with .Values.oidc }}
  {{- if .metadataUrl }}
  providers:
    oidc:
      production:
        metadataUrl: {{ quote .metadataUrl }}
        clientId: {{ required "oidc.clientId is required with oidc.metadataUrl" .clientId | quote }}
        clientSecret: ${OIDC_CLIENT_SECRET}
        prompt: auto
        signIn:
          resolvers: [{ resolver: emailMatchingUserEntityProfileEmail }]
  {{- end }}
  {{- end }}
atoll:
  deploymentMode: {{ .Values.deploymentMode }}
  agentImage: {{ .Values.agentImage | quote }}
  access:
    admins: {{ append .Values.admins "service:atoll-admin" | toJson }}
    auditors: {{ toJson .Values.auditors }}
  {{- if .Values.globalCluster.import }}
  clusters: { ownClusterName: {{ .Values.globalCluster.name | quote }} }
  {{- end }}
  mesh:
    brokerUrl: {{ required "globalCluster.apiServerUrl is required: the https:// address at which other clusters reach this one's API server" .Values.globalCluster.apiServerUrl | quote }}
  metrics: { host: 0.0.0.0, port: 9464 }
{{- end }}
