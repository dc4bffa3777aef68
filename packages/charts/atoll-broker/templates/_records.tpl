{{- define "atoll-broker.label" -}}
{ type: string, pattern: '^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$' }
{{- end }}

{{- define "atoll-broker.portNumber" -}}
{ type: integer, minimum: 1, maximum: 65535 }
{{- end }}

{{- define "atoll-broker.selector" -}}
{ type: object, additionalProperties: { type: string }, x-kubernetes-map-type: atomic }
{{- end }}

{{- define "atoll-broker.entries" -}}
{ type: object, maxProperties: 64, additionalProperties: { type: string, maxLength: 2048 }, x-kubernetes-map-type: atomic }
{{- end }}

{{- define "atoll-broker.ports" -}}
type: array
maxItems: 1000
items:
  type: object
  required: [protocol, port]
  properties:
    name: {{ include "atoll-broker.label" . }}
    protocol: { type: string, enum: [TCP, UDP, SCTP] }
    port: {{ include "atoll-broker.portNumber" . }}
    targetPort: { x-kubernetes-int-or-string: true }
    appProtocol: { type: string, maxLength: 317 }
{{- end }}

{{/* A CRD up to the schema of its spec. Deleting it would delete every record, so it is kept. */}}
{{- define "atoll-broker.record" -}}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ .plural }}.atoll.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: atoll.dev
  scope: Namespaced
  names:
    kind: {{ .kind }}
    plural: {{ .plural }}
    categories: [atoll]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        {{- range $field, $type := .columns }}
        - { name: {{ $field }}, type: {{ $type }}, jsonPath: .spec.{{ $field }} }
        {{- end }}
        - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
{{- end }}
