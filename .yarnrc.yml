nodeLinker: node-modules
enableTelemetry: false

# Backstage's packages ask for peers that this workspace has no use for, such as Jest.
logFilters:
  - { code: YN0002, level: discard }
  - { code: YN0060, level: discard }
  - { code: YN0086, level: discard }
