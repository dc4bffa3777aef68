apiVersion: atoll.dev/v1alpha1
kind: ClusterInventory
metadata: { name: fleet }
spec:
  cluster: global
  namespace: fleet-inventory
