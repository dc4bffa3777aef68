{{- $label := include "atoll-broker.label" . -}}
{{ include "atoll-broker.record" (dict "kind" "MeshPolicy" "plural" "meshpolicies" "columns" (dict "exports" "string")) }}
              required: [exports]
              properties:
                exports: { type: string, enum: [approval, open] }
                network: { type: string, enum: [flat, exports-only] }
                cable: { type: string, enum: [wireguard, vxlan, none] }
                keyRevision: { type: string }
                epoch: { type: string }
---
{{ include "atoll-broker.record" (dict "kind" "MeshMember" "plural" "meshmembers" "columns" (dict "podCidrs" "string" "serviceCidrs" "string")) }}
              required: [cluster, podCidrs, serviceCidrs]
              properties:
                cluster: {{ $label }}
                podCidrs: { type: array, items: { type: string, format: cidr } }
                serviceCidrs: { type: array, items: { type: string, format: cidr } }
                unroutedCidrs: { type: array, items: { type: string, format: cidr } }
                hosts: { type: array, items: { type: string, format: ipv4 } }
                probeCidr: { type: string, format: cidr }
                globalCidrs:
                  type: array
                  items:
                    type: object
                    required: [local, global]
                    properties:
                      local: { type: string, format: cidr }
                      global: { type: string, format: cidr }
---
{{ include "atoll-broker.record" (dict "kind" "ExportGrant" "plural" "exportgrants" "columns" (dict "namespace" "string" "service" "string" "expiresAt" "string")) }}
              required: [namespace, service, sources]
              properties:
                namespace: {{ $label }}
                service: {{ $label }}
                sources:
                  type: array
                  items:
                    type: object
                    required: [cluster, ports]
                    properties:
                      cluster: {{ $label }}
                      ports: {{- include "atoll-broker.ports" . | nindent 24 }}
                      selector: {{ include "atoll-broker.selector" . }}
                consumers: { type: array, items: {{ $label }} }
                expiresAt: { type: string, format: date-time }
