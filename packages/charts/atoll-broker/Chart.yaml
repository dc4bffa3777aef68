apiVersion: v2
name: atoll-broker
description: The record kinds that Atoll's members exchange, and what each member may write
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: '>=1.30.0-0'
