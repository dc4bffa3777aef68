# The hub binds this to each member, in its cluster set's namespace alone.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: atoll-broker-member
rules:
  - apiGroups: [atoll.dev]
    resources: [meshpolicies, meshmembers, exportgrants]
    verbs: [get, list, watch]
  - apiGroups: [atoll.dev]
    resources: [meshgateways, servicerecords, endpointsrecords]
    verbs: [get, list, watch, create, update, patch, delete]
