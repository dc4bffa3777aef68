# Generated from packages/broker/src/records.ts by "node scripts/run.mjs exec vitest run crds --update".
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: meshpolicies.atoll.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: atoll.dev
  scope: Namespaced
  names:
    kind: MeshPolicy
    plural: meshpolicies
    categories:
      - atoll
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: exports
          type: string
          jsonPath: .spec.exports
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                exports:
                  type: string
                  enum:
                    - approval
                    - open
                network:
                  type: string
                  enum:
                    - flat
                    - exports-only
                cable:
                  type: string
                  enum:
                    - wireguard
                    - ipsec
                    - vxlan
                    - none
                keyRevision:
                  type: string
                epoch:
                  type: string
                  maxLength: 63
              required:
                - exports
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: meshmembers.atoll.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: atoll.dev
  scope: Namespaced
  names:
    kind: MeshMember
    plural: meshmembers
    categories:
      - atoll
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: podCidrs
          type: string
          jsonPath: .spec.podCidrs
        - name: serviceCidrs
          type: string
          jsonPath: .spec.serviceCidrs
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                cluster:
                  type: string
                  pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                podCidrs:
                  type: array
                  items:
                    type: string
                    format: cidr
                serviceCidrs:
                  type: array
                  items:
                    type: string
                    format: cidr
                unroutedCidrs:
                  type: array
                  items:
                    type: string
                    format: cidr
                hosts:
                  type: array
                  items:
                    type: string
                    format: ipv4
                probeCidr:
                  type: string
                  format: cidr
                globalCidrs:
                  type: array
                  items:
                    type: object
                    properties:
                      local:
                        type: string
                        format: cidr
                      global:
                        type: string
                        format: cidr
                    required:
                      - local
                      - global
              required:
                - cluster
                - podCidrs
                - serviceCidrs
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: exportgrants.atoll.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: atoll.dev
  scope: Namespaced
  names:
    kind: ExportGrant
    plural: exportgrants
    categories:
      - atoll
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: expiresAt
          type: string
          jsonPath: .spec.expiresAt
        - name: namespace
          type: string
          jsonPath: .spec.namespace
        - name: service
          type: string
          jsonPath: .spec.service
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                namespace:
                  type: string
                  pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                service:
                  type: string
                  pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                sources:
                  type: array
                  items:
                    type: object
                    properties:
                      cluster:
                        type: string
                        pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                      ports:
                        maxItems: 1000
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                              pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                            protocol:
                              type: string
                              enum:
                                - TCP
                                - UDP
                                - SCTP
                            port:
                              type: integer
                              minimum: 1
                              maximum: 65535
                            targetPort:
                              x-kubernetes-int-or-string: true
                            appProtocol:
                              type: string
                              maxLength: 317
                          required:
                            - protocol
                            - port
                      selector:
                        type: object
                        additionalProperties:
                          type: string
                        x-kubernetes-map-type: atomic
                    required:
                      - cluster
                      - ports
                consumers:
                  type: array
                  items:
                    type: string
                    pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                only:
                  type: object
                  properties:
                    projects:
                      type: array
                      items:
                        type: string
                        pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                    consumers:
                      type: array
                      items:
                        type: string
                        pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                    accessRequest:
                      type: string
                      pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                  required:
                    - projects
                expiresAt:
                  type: string
                  format: date-time
              required:
                - namespace
                - service
                - sources
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: meshgateways.atoll.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: atoll.dev
  scope: Namespaced
  names:
    kind: MeshGateway
    plural: meshgateways
    categories:
      - atoll
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: address
          type: string
          jsonPath: .spec.address
        - name: connectedTo
          type: string
          jsonPath: .spec.connectedTo
        - name: term
          type: integer
          jsonPath: .spec.term
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                cluster:
                  type: string
                  pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                node:
                  type: string
                  maxLength: 253
                address:
                  type: string
                  format: ipv4
                publicAddress:
                  type: string
                  format: ipv4
                probeAddress:
                  type: string
                  format: ipv4
                cables:
                  minItems: 1
                  maxItems: 3
                  type: array
                  items:
                    type: string
                    enum:
                      - wireguard
                      - ipsec
                      - vxlan
                changingStandbys:
                  maxItems: 16
                  type: array
                  items:
                    type: string
                    maxLength: 253
                port:
                  type: integer
                  minimum: 1
                  maximum: 65535
                publicKey:
                  type: string
                  pattern: ^[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=$
                ipsecKey:
                  type: string
                  pattern: ^[A-Za-z0-9+/]{122}==$
                term:
                  type: integer
                connectedTo:
                  type: array
                  items:
                    type: string
                    pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                relayedTo:
                  type: array
                  items:
                    type: string
                    pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                machines:
                  maxItems: 512
                  type: array
                  items:
                    type: string
                    format: ipv4
                knowsProjects:
                  type: boolean
              required:
                - cluster
                - node
                - address
                - port
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: tunnelreports.atoll.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: atoll.dev
  scope: Namespaced
  names:
    kind: TunnelReport
    plural: tunnelreports
    categories:
      - atoll
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: droppedPackets
          type: integer
          jsonPath: .spec.droppedPackets
        - name: node
          type: string
          jsonPath: .spec.node
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                cluster:
                  type: string
                  pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                node:
                  type: string
                  maxLength: 253
                connections:
                  maxItems: 4096
                  type: array
                  items:
                    type: object
                    properties:
                      cluster:
                        type: string
                        pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                      state:
                        type: string
                        enum:
                          - Connected
                          - Connecting
                          - Down
                          - NoGateway
                          - BothBehindNat
                      gateway:
                        type: string
                        maxLength: 253
                      endpoint:
                        type: string
                        maxLength: 64
                      relay:
                        type: string
                        pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                      roundTripMs:
                        type: number
                      lossPercent:
                        type: number
                      mtu:
                        type: integer
                      sentBytes:
                        type: integer
                      receivedBytes:
                        type: integer
                      lastHandshake:
                        type: string
                        format: date-time
                    required:
                      - cluster
                      - state
                      - sentBytes
                      - receivedBytes
                droppedPackets:
                  type: integer
                refused:
                  type: array
                  items:
                    type: string
                    maxLength: 512
                nodes:
                  type: object
                  properties:
                    total:
                      type: integer
                    failing:
                      type: integer
                    faults:
                      maxItems: 16
                      type: array
                      items:
                        type: object
                        properties:
                          node:
                            type: string
                            maxLength: 253
                          state:
                            type: string
                            enum:
                              - Cut
                              - Silent
                              - Unproven
                        required:
                          - node
                          - state
                    subnets:
                      maxItems: 256
                      type: array
                      items:
                        type: string
                        format: cidr
                    strays:
                      maxItems: 16
                      type: array
                      items:
                        type: string
                        format: ipv4
                  required:
                    - total
                    - failing
                    - faults
                    - subnets
                    - strays
              required:
                - cluster
                - node
                - connections
                - droppedPackets
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: servicerecords.atoll.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: atoll.dev
  scope: Namespaced
  names:
    kind: ServiceRecord
    plural: servicerecords
    categories:
      - atoll
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: type
          type: string
          jsonPath: .spec.type
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                cluster:
                  type: string
                  pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                namespace:
                  type: string
                  pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                service:
                  type: string
                  pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                type:
                  type: string
                  enum:
                    - ClusterSetIP
                    - Headless
                ports:
                  maxItems: 1000
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                      protocol:
                        type: string
                        enum:
                          - TCP
                          - UDP
                          - SCTP
                      port:
                        type: integer
                        minimum: 1
                        maximum: 65535
                      targetPort:
                        x-kubernetes-int-or-string: true
                      appProtocol:
                        type: string
                        maxLength: 317
                    required:
                      - protocol
                      - port
                selector:
                  type: object
                  additionalProperties:
                    type: string
                  x-kubernetes-map-type: atomic
                exportedAt:
                  type: string
                  format: date-time
                ipFamilies:
                  maxItems: 2
                  type: array
                  items:
                    type: string
                    enum:
                      - IPv4
                      - IPv6
                sessionAffinity:
                  type: string
                  enum:
                    - None
                    - ClientIP
                sessionAffinitySeconds:
                  type: integer
                  minimum: 1
                  maximum: 86400
                internalTrafficPolicy:
                  type: string
                  enum:
                    - Cluster
                    - Local
                trafficDistribution:
                  type: string
                  maxLength: 63
                prefer:
                  minItems: 1
                  maxItems: 32
                  type: array
                  items:
                    type: string
                    pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                labels:
                  type: object
                  additionalProperties:
                    type: string
                    maxLength: 2048
                  maxProperties: 64
                  x-kubernetes-map-type: atomic
                annotations:
                  type: object
                  additionalProperties:
                    type: string
                    maxLength: 2048
                  maxProperties: 64
                  x-kubernetes-map-type: atomic
              required:
                - cluster
                - namespace
                - service
                - type
                - ports
                - exportedAt
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: endpointsrecords.atoll.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: atoll.dev
  scope: Namespaced
  names:
    kind: EndpointsRecord
    plural: endpointsrecords
    categories:
      - atoll
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: cluster
          type: string
          jsonPath: .spec.cluster
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                cluster:
                  type: string
                  pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                namespace:
                  type: string
                  pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                service:
                  type: string
                  pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                ports:
                  maxItems: 1000
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                      protocol:
                        type: string
                        enum:
                          - TCP
                          - UDP
                          - SCTP
                      port:
                        type: integer
                        minimum: 1
                        maximum: 65535
                      targetPort:
                        x-kubernetes-int-or-string: true
                      appProtocol:
                        type: string
                        maxLength: 317
                    required:
                      - protocol
                      - port
                endpoints:
                  maxItems: 1000
                  type: array
                  items:
                    type: object
                    properties:
                      address:
                        type: string
                        format: ipv4
                      hostname:
                        type: string
                        pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                      ready:
                        type: boolean
                      draining:
                        type: boolean
                    required:
                      - address
                      - ready
              required:
                - cluster
                - namespace
                - service
                - ports
                - endpoints
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: memberreports.atoll.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: atoll.dev
  scope: Namespaced
  names:
    kind: MemberReport
    plural: memberreports
    categories:
      - atoll
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: epoch
          type: string
          jsonPath: .spec.epoch
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                cluster:
                  type: string
                  pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                epoch:
                  type: string
                  maxLength: 63
                dns:
                  type: object
                  properties:
                    wiring:
                      type: string
                      maxLength: 63
                    problem:
                      type: string
                      maxLength: 2048
                  required:
                    - wiring
              required:
                - cluster
                - dns
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: callreports.atoll.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: atoll.dev
  scope: Namespaced
  names:
    kind: CallReport
    plural: callreports
    categories:
      - atoll
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: since
          type: string
          jsonPath: .spec.since
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                cluster:
                  type: string
                  pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                since:
                  type: string
                  format: date-time
                calls:
                  maxItems: 2000
                  type: array
                  items:
                    type: object
                    properties:
                      namespace:
                        type: string
                        pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                      service:
                        type: string
                        pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                      project:
                        type: string
                        pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                      calledAt:
                        type: string
                        format: date-time
                      refusedAt:
                        type: string
                        format: date-time
                    required:
                      - namespace
                      - service
              required:
                - cluster
                - since
                - calls
