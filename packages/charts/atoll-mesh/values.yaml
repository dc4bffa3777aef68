# The full reference of the agent image.
image: atoll-agent:0.1.0

# This cluster's name in the cluster set.
clusterName: member

# wireguard, vxlan (unencrypted), or none when the pod networks are routed already. With none, no node is touched.
cable: wireguard

# How clusterset.local gets into the cluster's DNS: auto, corefile, coredns-custom, kube-dns or manual.
dnsWiring: auto

# Any change restarts the agents that read the Secret atoll-broker. A new token needs no restart.
brokerRevision: ''
