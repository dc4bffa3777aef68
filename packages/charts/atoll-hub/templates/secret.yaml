{{- if not .Values.existingSecret }}
{{- if .Values.postgres.host }}
{{- fail "postgres.host needs existingSecret, which holds that database's password" }}
{{- end }}
{{- $existing := lookup "v1" "Secret" .Release.Namespace "atoll-portal" }}
apiVersion: v1
kind: Secret
metadata: {{- include "atoll-hub.metadata" . | nindent 2 }}
  annotations:
    # The database outlasts the release, and is of no use without these.
    helm.sh/resource-policy: keep
data:
  {{- range list "ATOLL_ENCRYPTION_KEY" "ATOLL_ADMIN_TOKEN" "POSTGRES_PASSWORD" "AUTH_SESSION_SECRET" }}
  {{ . }}: {{ dig "data" . (randAlphaNum 48 | b64enc) $existing | quote }}
  {{- end }}
{{- end }}
