apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: locks.example.com
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Lock, plural: locks }
  versions:
    - name: v1
      served: true
      storage: true
      schema: { openAPIV3Schema: { type: object, description: first form } }
