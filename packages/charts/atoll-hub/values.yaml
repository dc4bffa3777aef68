# The image built from the portal's Dockerfile.
image: atoll-portal:0.2.0
imagePullSecrets: []

# The agents' image, as the clusters pull it.
agentImage: atoll-agent:0.2.0

# Where browsers, atollctl and registered clusters reach the portal.
baseUrl: http://localhost:7007

# All answer requests. They share the work, and take over the share of one that fails.
replicas: 1

# With single-cluster, projects may use the global cluster.
deploymentMode: multi-cluster

globalCluster:
  name: global
  # Required: where other clusters' pods reach this cluster's API server, which holds the broker.
  apiServerUrl: ''
  # Makes the pod a cluster-admin until it has imported this cluster.
  import: true

# Users and groups of the catalog. The holder of the Secret's ATOLL_ADMIN_TOKEN is an admin too.
admins: []
auditors: []

# Without a metadataUrl, nobody can sign in with a browser. A user is found by their email address.
oidc:
  metadataUrl: ''
  clientId: ''
  # A Secret with the key clientSecret.
  secretName: ''

# Users, groups and other entities for the catalog. Larger sources go under appConfig.catalog.locations.
catalogEntities: []

# A Secret with ATOLL_ENCRYPTION_KEY, ATOLL_ADMIN_TOKEN, POSTGRES_PASSWORD and AUTH_SESSION_SECRET.
# Without one, the chart makes it. A tool that only renders charts, such as Argo CD, needs this.
existingSecret: ''

postgres:
  # With a host, the chart runs no database. The user must be allowed to create databases.
  host: ''
  port: 5432
  user: atoll
  image: postgres:17
  storage:
    size: 10Gi
    className: ''

service:
  type: ClusterIP

# With a host. It must pass WebSockets on, for registered clusters.
ingress:
  host: ''
  className: ''
  tlsSecret: ''
  annotations: {}

# A ServiceMonitor and alert rules for the Prometheus Operator, with the labels by which it selects them.
monitoring:
  enabled: false
  labels: {}

resources:
  requests: { cpu: 200m, memory: 512Mi }

# Backstage config, merged over the chart's. ${NAME} reads a variable from one of the extraSecrets.
appConfig: {}
extraSecrets: []

# For the portal's pod, such as a folder of charts.
extraVolumes: []
extraVolumeMounts: []
