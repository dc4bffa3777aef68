apiVersion: atoll.dev/v1alpha1
kind: ClusterSet
metadata: { name: lab }
spec:
  clusters: [east, west]
  exports: approval
  network: flat
  cable: wireguard
