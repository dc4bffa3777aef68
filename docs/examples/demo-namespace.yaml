apiVersion: atoll.dev/v1alpha1
kind: ProjectNamespace
metadata: { name: demo-jobs, project: demo }
spec:
  clusters: [{ name: east, quota: { pods: 3 } }]
