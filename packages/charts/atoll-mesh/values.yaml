# The full reference of the agent image.
image: atoll-agent:0.2.0

# Each has the `name` of a Secret in the release's namespace.
imagePullSecrets: []

# This cluster's name in the cluster set.
clusterName: member

# The set's cable: wireguard, ipsec or vxlan, which the gateways read from the broker, or none when the pod
# networks are routed already. With none, no node is touched.
cable: wireguard

# Each gateway makes a LoadBalancer Service for itself, with these annotations and this class.
loadBalancer:
  enabled: false
  annotations: {}
  className: ''

# How clusterset.local gets into the cluster's DNS: auto, corefile, coredns-custom, kube-dns, rke2, openshift or manual.
dnsWiring: auto

# Any change restarts the agents that read the Secret atoll-broker. A new token needs no restart.
brokerRevision: ''

# A ServiceMonitor and alert rules for the Prometheus Operator, with the labels by which it selects them.
monitoring:
  enabled: false
  labels: {}
