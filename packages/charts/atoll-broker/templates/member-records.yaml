{{- $label := include "atoll-broker.label" . -}}
{{ include "atoll-broker.record" (dict "kind" "MeshGateway" "plural" "meshgateways" "columns" (dict "address" "string" "term" "integer" "connectedTo" "string")) }}
              required: [cluster, node, address, port]
              properties:
                cluster: {{ $label }}
                node: { type: string, maxLength: 253 }
                address: { type: string, format: ipv4 }
                publicAddress: { type: string, format: ipv4 }
                probeAddress: { type: string, format: ipv4 }
                port: {{ include "atoll-broker.portNumber" . }}
                publicKey: { type: string, pattern: '^[A-Za-z0-9+/]{43}=$' }
                term: { type: integer }
                connectedTo: { type: array, items: {{ $label }} }
                machines: { type: array, maxItems: 512, items: { type: string, format: ipv4 } }
---
{{ include "atoll-broker.record" (dict "kind" "TunnelReport" "plural" "tunnelreports" "columns" (dict "node" "string" "droppedPackets" "integer")) }}
              required: [cluster, node, connections, droppedPackets]
              properties:
                cluster: {{ $label }}
                node: { type: string, maxLength: 253 }
                droppedPackets: { type: integer }
                refused: { type: array, items: { type: string, maxLength: 512 } }
                nodes:
                  type: object
                  required: [total, failing, faults, subnets, strays]
                  properties:
                    total: { type: integer }
                    failing: { type: integer }
                    faults:
                      type: array
                      maxItems: 16
                      items:
                        type: object
                        required: [node, state]
                        properties:
                          node: { type: string, maxLength: 253 }
                          state: { type: string, enum: [Cut, Silent, Unproven] }
                    subnets: { type: array, maxItems: 256, items: { type: string, format: cidr } }
                    strays: { type: array, maxItems: 16, items: { type: string, format: ipv4 } }
                connections:
                  type: array
                  maxItems: 4096
                  items:
                    type: object
                    required: [cluster, state, sentBytes, receivedBytes]
                    properties:
                      cluster: {{ $label }}
                      state: { type: string, enum: [Connected, Connecting, Down, NoGateway, BothBehindNat] }
                      gateway: { type: string, maxLength: 253 }
                      endpoint: { type: string, maxLength: 64 }
                      roundTripMs: { type: number }
                      lossPercent: { type: number }
                      mtu: { type: integer }
                      sentBytes: { type: integer }
                      receivedBytes: { type: integer }
                      lastHandshake: { type: string, format: date-time }
---
{{ include "atoll-broker.record" (dict "kind" "ServiceRecord" "plural" "servicerecords" "columns" (dict "type" "string")) }}
              required: [cluster, namespace, service, type, ports, exportedAt]
              properties:
                cluster: {{ $label }}
                namespace: {{ $label }}
                service: {{ $label }}
                type: { type: string, enum: [ClusterSetIP, Headless] }
                ports: {{- include "atoll-broker.ports" . | nindent 18 }}
                selector: {{ include "atoll-broker.selector" . }}
                exportedAt: { type: string, format: date-time }
                ipFamilies: { type: array, maxItems: 2, items: { type: string, enum: [IPv4, IPv6] } }
                sessionAffinity: { type: string, enum: [None, ClientIP] }
                sessionAffinitySeconds: { type: integer, minimum: 1, maximum: 86400 }
                internalTrafficPolicy: { type: string, enum: [Cluster, Local] }
                trafficDistribution: { type: string, maxLength: 63 }
                labels: {{ include "atoll-broker.entries" . }}
                annotations: {{ include "atoll-broker.entries" . }}
---
{{ include "atoll-broker.record" (dict "kind" "EndpointsRecord" "plural" "endpointsrecords" "columns" (dict "cluster" "string")) }}
              required: [cluster, namespace, service, ports, endpoints]
              properties:
                cluster: {{ $label }}
                namespace: {{ $label }}
                service: {{ $label }}
                ports: {{- include "atoll-broker.ports" . | nindent 18 }}
                endpoints:
                  type: array
                  maxItems: 1000
                  items:
                    type: object
                    required: [address, ready]
                    properties:
                      address: { type: string, format: ipv4 }
                      hostname: {{ $label }}
                      ready: { type: boolean }
                      draining: { type: boolean }
---
{{ include "atoll-broker.record" (dict "kind" "MemberReport" "plural" "memberreports" "columns" (dict "epoch" "string")) }}
              required: [cluster, dns]
              properties:
                cluster: {{ $label }}
                epoch: { type: string, maxLength: 63 }
                dns:
                  type: object
                  required: [wiring]
                  properties:
                    wiring: { type: string, maxLength: 63 }
                    problem: { type: string, maxLength: 2048 }
