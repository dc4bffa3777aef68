apiVersion: v2
name: atoll-mesh
description: Atoll's gateway, route agent, service discovery and DNS for one member of a cluster set
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: '>=1.30.0-0'
annotations:
  atoll.dev/follows-cluster-images: 'true'
