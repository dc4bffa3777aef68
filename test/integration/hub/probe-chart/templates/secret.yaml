{{- if .Values.password }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Values.secretName | default "probe" | quote }}
stringData:
  password: {{ .Values.password | quote }}
  token: {{ .Values.token | default "" | toJson | quote }}
{{- end }}
