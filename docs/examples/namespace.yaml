apiVersion: atoll.dev/v1alpha1
kind: ProjectNamespace
metadata: { name: shop-web, project: shop }
spec:
  clusters: [{ name: east, quota: { pods: 20 } }, { name: west }]
