apiVersion: atoll.dev/v1alpha1
kind: Cluster
metadata:
  name: north
  labels: { cni: flannel }
spec:
  role: workload
  provision:
    class: lab
    version: v1.33.4
    workers:
      - { name: default, replicas: 1 }
    clusterSet: lab
