apiVersion: v2
name: vault
description: A chart with data, CRDs, a hook and a node agent, for the tests
version: 1.0.0
