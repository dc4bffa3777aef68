apiVersion: atoll.dev/v1alpha1
kind: Project
metadata: { name: shop }
spec:
  owner: group:default/team-shop
  members: [{ ref: user:default/developer, role: developer }]
  clusters:
    - name: east
      quota: { requests.memory: 16Gi, pods: 50 }
      namespaceDefault: { requests.memory: 2Gi, pods: 10 }
    - name: west
