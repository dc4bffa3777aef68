# The portal's settings. `npm start` adds the lab's on top: test/lab/portal/portalConfig.ts.
app:
  title: Atoll
  packageName: '@atoll/app'
  baseUrl: http://localhost:7007
  extensions:
    - page:catalog:
        config: { path: / }
    - catalog-filter:catalog/kind:
        config: { initialFilter: resource }
    - catalog-filter:catalog/list:
        config: { initialFilter: all }
    - entity-card:atoll/status
    - entity-card:atoll/services

organization:
  name: Atoll

backend:
  baseUrl: http://localhost:7007
  listen: { host: 127.0.0.1, port: 7007 }
  actions: { pluginSources: [atoll] }
  database:
    client: better-sqlite3
    connection: { directory: .atoll/database }

auth:
  # The pages' schema requires the key, even in a portal that has only its admin token.
  providers: {}
  staticClients:
    - clientId: atollctl
      redirectUris: [http://127.0.0.1:8056/callback]
  experimentalRefreshToken: { enabled: true }

catalog:
  # Groups give roles. So nobody registers a location, and only one with a rule of its own may hold people.
  readonly: true
  rules:
    - allow: [Component, Location, Resource, System, Template]

kubernetes:
  serviceLocatorMethod: { type: multiTenant }
  clusterLocatorMethods: []

atoll:
  encryptionKeys:
    - ${ATOLL_ENCRYPTION_KEY}
  access:
    admins: [group:default/platform]
  agentImage: ${ATOLL_AGENT_IMAGE}
