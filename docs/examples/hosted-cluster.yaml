apiVersion: atoll.dev/v1alpha1
kind: Cluster
metadata:
  name: depot
  labels: { cni: flannel }
spec:
  role: workload
  provision:
    version: v1.33.4
    controlPlane: { type: hosted }
    clusterSet: lab
