apiVersion: v2
name: atoll-connector
description: Opens a tunnel from a cluster's API server to an Atoll hub that cannot dial it
type: application
version: 0.2.0
appVersion: 0.2.0
