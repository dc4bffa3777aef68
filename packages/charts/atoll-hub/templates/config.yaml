{{- $extra := deepCopy .Values.appConfig }}
{{- if .Values.catalogEntities }}
{{- /* Backstage replaces lists, so the user's locations and this one must be in the same file. */}}
{{- $locations := append (dig "catalog" "locations" list $extra) (dict "type" "file" "target" "/etc/atoll/entities.yaml" "rules" (list (dict "allow" (list "Group" "User")))) }}
{{- $extra = mergeOverwrite $extra (dict "catalog" (dict "locations" $locations)) }}
{{- end }}
{{- $entities := list }}
{{- range .Values.catalogEntities }}
{{- $entities = append $entities (toJson .) }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "atoll-hub.metadata" . | nindent 2 }}
data:
  chart.yaml: {{ include "atoll-hub.config" . | toJson }}
  extra.yaml: {{ toJson $extra | toJson }}
  entities.yaml: {{ join "\n---\n" $entities | toJson }}
