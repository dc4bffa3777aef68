apiVersion: v2
name: atoll-hub
description: A Backstage portal with Atoll, on the cluster that becomes its global one
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: '>=1.30.0-0'
