# RBAC cannot tell one member's records from another's, so this does.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: atoll-broker-own-records
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchExpressions:
        - { key: atoll.dev/cluster-set, operator: Exists }
    resourceRules:
      - apiGroups: [atoll.dev]
        apiVersions: ['*']
        operations: [CREATE, UPDATE, DELETE]
        resources: [meshgateways, tunnelreports, servicerecords, endpointsrecords, memberreports, callreports]
  matchConditions:
    - name: from-a-member
      expression: request.userInfo.username.startsWith('system:serviceaccount:' + request.namespace + ':member-')
  variables:
    - name: cluster
      expression: request.userInfo.username.split(':')[3].substring(size('member-'))
  validations:
    - expression: >-
        [object, oldObject].all(record, record == null ||
          (record.metadata.name.startsWith(variables.cluster + '.') && record.spec.cluster == variables.cluster))
      messageExpression: "variables.cluster + ' may write only its own records'"
      reason: Forbidden
    - expression: >-
        object == null || request.kind.kind != 'ServiceRecord' ||
          dyn(object).metadata.name == variables.cluster + '.' + dyn(object).spec.service + '.' + dyn(object).spec['namespace']
      message: A ServiceRecord must be named <cluster>.<service>.<namespace>
    - expression: >-
        object == null || !(request.kind.kind in ['ServiceRecord', 'EndpointsRecord']) ||
          !dyn(object).spec['namespace'].matches('^(kube-|atoll-|openshift($|-))')
      message: A system namespace cannot export services
      reason: Forbidden
    # A finalizer would let a member keep its records after the hub removed it.
    - expression: object == null || !has(dyn(object).metadata.finalizers)
      message: A member's record cannot have finalizers
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: atoll-broker-own-records
spec:
  policyName: atoll-broker-own-records
  validationActions: [Deny]
