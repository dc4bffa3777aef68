apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: atoll
  title: Atoll
  description: A hub-and-spoke Kubernetes platform and cluster mesh for Backstage
  annotations: { backstage.io/techdocs-ref: 'dir:.' }
  tags: [backstage, kubernetes, typescript]
spec:
  type: service
  lifecycle: experimental
  owner: group:default/platform
