{{- define "atoll-mesh.conditions" -}}
type: array
x-kubernetes-list-type: map
x-kubernetes-list-map-keys: [type]
items:
  type: object
  required: [type, status, reason, message, lastTransitionTime]
  properties:
    type: { type: string }
    status: { type: string, enum: ['True', 'False', Unknown] }
    reason: { type: string }
    message: { type: string }
    lastTransitionTime: { type: string, format: date-time }
    observedGeneration: { type: integer, format: int64 }
{{- end }}

{{- define "atoll-mesh.ServiceExport" -}}
additionalPrinterColumns:
  - { name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status' }
  - { name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason' }
  - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
schema:
  openAPIV3Schema:
    description: Offers the Service of the same name to the cluster set.
    type: object
    properties:
      spec:
        type: object
        properties:
          exportedLabels: { type: object, additionalProperties: { type: string } }
          exportedAnnotations: { type: object, additionalProperties: { type: string } }
      status:
        type: object
        properties:
          conditions: {{- include "atoll-mesh.conditions" . | nindent 12 }}
{{- end }}

{{- define "atoll-mesh.ServiceImport" -}}
additionalPrinterColumns:
  - { name: Type, type: string, jsonPath: .spec.type }
  - { name: IP, type: string, jsonPath: '.spec.ips[0]' }
  - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
schema:
  openAPIV3Schema:
    description: A service that one or more members of the cluster set export.
    type: object
    properties:
      spec:
        type: object
        required: [type, ports]
        properties:
          type: { type: string, enum: [ClusterSetIP, Headless] }
          ports:
            type: array
            items:
              type: object
              required: [port]
              properties:
                name: { type: string }
                protocol: { type: string }
                port: { type: integer, format: int32 }
                appProtocol: { type: string }
          ips: { type: array, maxItems: 2, items: { type: string } }
          ipFamilies: { type: array, maxItems: 2, items: { type: string } }
          sessionAffinity: { type: string }
          sessionAffinityConfig:
            type: object
            properties:
              clientIP:
                type: object
                properties:
                  timeoutSeconds: { type: integer, format: int32 }
          internalTrafficPolicy: { type: string }
          trafficDistribution: { type: string }
      status:
        type: object
        properties:
          clusters:
            type: array
            x-kubernetes-list-type: map
            x-kubernetes-list-map-keys: [cluster]
            items:
              type: object
              required: [cluster]
              properties:
                cluster: { type: string }
          conditions: {{- include "atoll-mesh.conditions" . | nindent 12 }}
{{- end }}
