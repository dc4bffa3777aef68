# The hub binds this to each member, in its cluster set's namespace alone.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: atoll-broker-member
rules:
  # Bound in a namespace, this lets it read that namespace's own object and no other.
  - apiGroups: ['']
    resources: [namespaces]
    verbs: [get]
  - apiGroups: [atoll.dev]
    resources: [meshpolicies, meshmembers, exportgrants]
    verbs: [get, list, watch]
  - apiGroups: [atoll.dev]
    resources: [meshgateways, tunnelreports, servicerecords, endpointsrecords, memberreports, callreports]
    verbs: [get, list, watch, create, update, patch, delete]
